# R's values as the words of a command. A table or a text becomes a file in `folder`.

in_days <- function(time) sprintf("%.15g", as.double(time, units = "days"))

# A column's type in Dataset-JSON, which keeps a factor's labels from being taken for numbers.
type_of <- function(column) {
  if (inherits(column, c("Date", "POSIXt"))) return("datetime")
  if (is.numeric(column) || is.logical(column)) "double" else "string"
}

cells_of <- function(column) {
  text <- if (inherits(column, "difftime")) {
    sprintf("P%sD", in_days(column))
  } else if (inherits(column, "POSIXt")) {
    format(column, "%Y-%m-%dT%H:%M:%S")
  } else if (is.double(column) && !inherits(column, "Date")) {
    sprintf("%.15g", as.double(column))
  } else {
    enc2utf8(as.character(column))
  }
  replace(text, is.na(column), NA)
}

write_table <- function(frame, path) {
  wide <- names(Filter(function(column) NCOL(column) > 1, frame))
  if (length(wide)) {
    fail(sprintf("The column `%s` holds several. Split it, or leave it out.", wide[1]), is_input = TRUE)
  }
  table <- list(
    datasetJSONVersion = "1.1", records = nrow(frame),
    columns = data.frame(name = names(frame), dataType = vapply(frame, type_of, ""), row.names = NULL),
    rows = matrix(as.character(unlist(lapply(frame, cells_of), use.names = FALSE)), nrow(frame))
  )
  jsonlite::write_json(table, path, auto_unbox = TRUE)
}

# One word for each time that its flag is given.
words_of <- function(value, name, folder) {
  new_file <- function(ending) tempfile(paste0(name, "-"), folder, ending)
  if (is.data.frame(value)) {
    path <- new_file(".json")
    write_table(value, path)
    path
  } else if (is.list(value)) {
    unlist(lapply(value, words_of, name, folder), use.names = FALSE)
  } else if (!is.atomic(value) || anyNA(value)) {
    fail(sprintf("`%s` must be numbers, text or a data frame, with no NA.", name), is_input = TRUE)
  } else if (inherits(value, "difftime")) {
    paste(in_days(value), "days")
  } else if (is.numeric(value) && is.matrix(value)) {
    paste(apply(value, 1, words_of, name, folder), collapse = ";")
  } else if (is.numeric(value)) {
    paste(vapply(value, format, "", digits = 15, scientific = FALSE, decimal.mark = "."), collapse = ",")
  } else if (length(value) == 1 && grepl("\n", value, fixed = TRUE)) {
    path <- new_file("")
    writeLines(enc2utf8(value), path, sep = "", useBytes = TRUE)
    path
  } else {
    path.expand(as.character(value))
  }
}

# `is_switch` says whether a flag takes no value.
command_words <- function(arguments, folder, is_switch) {
  names <- if (is.null(names(arguments))) rep("", length(arguments)) else names(arguments)
  flag <- function(value, name) {
    long <- paste0("--", gsub("_", "-", name))
    if (length(value) == 0) return(character())
    if ((isTRUE(value) || isFALSE(value)) && is_switch(long)) return(long[value])
    paste0(long, "=", words_of(value, name, folder))
  }
  flags <- Map(flag, arguments[names != ""], names[names != ""])
  places <- words_of(arguments[names == ""], "input", folder)
  c(unlist(flags, use.names = FALSE), "--json", if (length(places)) c("--", places))
}
