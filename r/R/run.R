# Runs the program, and reads its JSON.

fail <- function(message, is_input = FALSE) {
  stop(errorCondition(message, class = c(if (is_input) "equipoise_input_error", "equipoise_error")))
}

equipoise_program <- function() {
  unname(Sys.which(Sys.getenv("EQUIPOISE_PROGRAM", "equipoise")))
}

equipoise <- function(.command, ...) {
  if (equipoise_program() == "") {
    fail("The equipoise program is not on the PATH. Install it, or set EQUIPOISE_PROGRAM.")
  }
  dir.create(folder <- tempfile("equipoise-"))
  on.exit(unlink(folder, recursive = TRUE))
  command <- strsplit(.command, "[ _]")[[1]]
  is_switch <- function(flag) {
    help <- suppressWarnings(system2(equipoise_program(), c(shQuote(command), "--help"), TRUE, FALSE))
    !any(startsWith(trimws(help), paste(flag, "<")))
  }
  words <- c(command, command_words(list(...), folder, is_switch))
  paths <- file.path(folder, c("output", "messages"))
  status <- system2(equipoise_program(), shQuote(words), paths[1], paths[2])
  output <- readLines(paths[1], encoding = "UTF-8", warn = FALSE)
  messages <- readLines(paths[2], encoding = "UTF-8", warn = FALSE)
  # A batch with a bad record exits with 2, and still gives the others.
  if (length(output) == 0) fail(paste(messages, collapse = "\n"), is_input = status == 2)
  for (line in grep("^(warning|error): ", messages, value = TRUE)) {
    warning(sub("^warning: ", "", line), call. = FALSE)
  }
  is_batch <- output[1] != "{"
  text <- if (is_batch) c("[", paste(output, collapse = ","), "]") else output
  jsonlite::parse_json(paste(text, collapse = "\n"), simplifyVector = TRUE, simplifyMatrix = FALSE)
}

analyze <- function(data, ...) equipoise("analyze", data, ...)
design <- function(trial, ...) equipoise("design", trial, ...)
monitor <- function(trial, ...) equipoise("monitor", trial, ...)
review <- function(trial, ...) equipoise("review", trial, ...)
simulate_trial <- function(trial, ...) equipoise("simulate", trial, ...)
