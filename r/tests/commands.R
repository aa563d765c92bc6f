library(equipoise)

if (equipoise_program() != "") {
  # Simon (1989) gives 43 patients for the template's design.
  plan <- design(equipoise("init", "simon")$text)
  stopifnot(plan$patients == 43, is.data.frame(plan$endpoints))

  teeth <- data.frame(`it's` = ToothGrowth$supp, len = ToothGrowth$len / 7, check.names = FALSE)
  result <- suppressWarnings(analyze(teeth, arm = "it's", control = "VC", outcome = "len"))
  stopifnot(all.equal(result$primary$estimate, 3.7 / 7))

  teeth$juice <- ToothGrowth$supp == "OJ"
  for (control in c(FALSE, TRUE)) {
    own <- suppressWarnings(analyze(data = teeth, arm = "juice", control = control, outcome = "len", observational = FALSE))
    stopifnot(all.equal(own$primary$estimate, (1 - 2 * control) * 3.7 / 7))
  }

  advice <- equipoise("dose next", design = "boin", target = 0.3, doses = 5, outcomes = "1NNN")
  stopifnot(advice$next_dose == 2)

  # A factor is no number, whatever its labels.
  teeth <- transform(ToothGrowth, dose = factor(dose))[-(1:4), ]
  own <- suppressWarnings(analyze(teeth, arm = "supp", control = "OJ", outcome = "len", covariates = "dose"))
  stopifnot(all.equal(own$primary$estimate, coef(lm(len ~ supp + dose, teeth))[["suppVC"]]))

  # Two days are not 172,800.
  waited <- as.difftime(86400 * c(50, 50, 50, 2, 2, 0), units = "secs")
  log <- data.frame(dose = rep(1:2, each = 3), dlt = FALSE, follow_up = waited)
  window <- as.difftime(4, units = "weeks")
  advice <- equipoise("dose next", design = "tite-boin", target = 0.3, doses = 5, log = log, window = window)
  stopifnot(advice$decision == "wait")

  grid <- function(rates) equipoise("dose simulate", design = "boin-comb", target = 0.3, trials = 50, true_dlt = rates)
  stopifnot(identical(grid(rbind(1:3, 4:6) / 10), grid("0.1,0.2,0.3;0.4,0.5,0.6")))

  records <- sprintf('{"nct_id": "NCT0000000%d", "snapshot": "2022-02", "title": "A study"}', 1:3)
  stopifnot(nrow(review(paste(records, collapse = "\n"))) == 3)

  teeth$pair <- cbind(1:56, 2L)
  message_of <- function(call) tryCatch(call, equipoise_input_error = conditionMessage)
  stopifnot(
    grepl("`pair`", message_of(analyze(teeth))),
    grepl("--trials", message_of(design("a.toml", trails = 5))),
    grepl("absent.toml", message_of(design("absent.toml"))),
    grepl("`seed`", message_of(design("a.toml", seed = NA)))
  )
}
