# Simulates small trials into ../cases/data, and writes their cases with R's answers, one a line.
# Usage, from this folder: Rscript regression_cases.R > ../cases/regression.jsonl
source("regression_peers.R")
set.seed(1)

save <- function(name, data) {
  dir.create("../cases/data", showWarnings = FALSE)
  file <- paste0("data/simulated_", name, ".csv")
  write.csv(data[sample(nrow(data)), ], file.path("../cases", file), row.names = FALSE, quote = FALSE, na = "")
  file
}
patients <- function(n) {
  data.frame(
    arm = rbinom(n, 1, 0.55), age = round(rnorm(n, 60, 9)), income = round(rlnorm(n, 10, 0.6)),
    site = sample(c("a", "b", "c"), n, replace = TRUE, prob = c(3, 2, 1))
  )
}

parallel <- save("parallel", within(patients(160), {
  risk <- (age - 60) / 15 + (site == "b") / 2
  years <- round(runif(160, 0.3, 2), 1)
  response <- rbinom(160, 1, plogis(risk + 0.7 * arm - 0.5))
  rare <- rbinom(160, 1, 0.08 * (1 - arm))
  score <- round(rnorm(160, 3 * risk + arm, 2 + arm), 1)
  attacks <- rnbinom(160, size = 1.2, mu = years * exp(risk / 2 - 0.4 * arm + 0.5))
  lesions <- rnbinom(160, size = 9, mu = 150 * exp(risk / 4 - 0.2 * arm))
  chosen <- rbinom(160, 1, plogis(risk + (income - 25000) / 30000))
  month <- pmin(ceiling(rexp(160, exp(risk / 2 - 0.3 * arm) / 7)), 18)
  day <- round(rexp(160, exp(risk / 2) / 300), 2)
  cause <- sample(0:2, 160, replace = TRUE, prob = c(3, 4, 3))
  rm(risk)
}))
clustered <- save("clustered", within(patients(200), {
  clinic <- sample(16, 200, replace = TRUE, prob = 1:16)
  within_clinic <- arm
  arm <- clinic %% 2
  shift <- rnorm(16, 0, 0.7)[clinic] + (age - 60) / 20 + arm / 2
  years <- round(runif(200, 0.5, 2), 1)
  response <- rbinom(200, 1, plogis(shift))
  score <- round(rnorm(200, shift), 2)
  attacks <- rpois(200, years * exp(shift / 2))
  rm(shift)
}))
repeated <- save("repeated", local({
  data <- merge(cbind(id = 1:70, patients(70)), data.frame(week = c(2, 4, 8, 12)))
  noise <- rnorm(70, 0, 2)[data$id] + rnorm(280, 0, sqrt(data$week))
  data$score <- round(noise + data$week * (data$arm / 4 + (data$age - 60) / 50), 1)
  data$score[data$week > sample(c(2, 4, 8, 12), 70, TRUE, c(1, 1, 1, 6))[data$id] | runif(280) < 0.08] <- NA
  data
}))

count <- 0
case <- function(kind, data, ..., options = list()) {
  roles <- modifyList(list(arm = "arm", control = "0", treated = "1"), list(...))
  write_case(paste0(kind, "-", count <<- count + 1), kind, list(data = data, roles = roles, options = options), "../cases")
}
adjusted <- function(...) case(..., numeric = c("age", "income"), categorical = "site")
both <- function(...) {
  case(...)
  adjusted(...)
}

both("logistic_standardised", parallel, outcome = "response", outcome_value = 1)
for (outcome in c("response", "rare")) {
  case("two_proportions", parallel, outcome = outcome, outcome_value = 1, options = list(null = -0.1))
  case("cmh", parallel, outcome = outcome, outcome_value = 1, strata = "site", options = list(null = -0.1))
}
both("ancova", parallel, outcome = "score")
both("negative_binomial", parallel, outcome = "attacks", exposure = "years")
case("negative_binomial", parallel, outcome = "lesions", numeric = "age")
adjusted("iptw_aipw", parallel, arm = "chosen", outcome = "score", options = list(family = "gaussian"))
for (family in c("gaussian", "binomial")) {
  adjusted("iptw_aipw", parallel, arm = "chosen", outcome = "response", options = list(family = family))
}
competing <- function(write, time, times) {
  write("competing_risks", parallel, time = time, event = "cause", event_value = 1, competing_value = 2, options = list(times = times))
}
competing(both, "month", c(0.5, 3, 12))
competing(adjusted, "day", c(100, 400))
both("cluster_robust_ols", clustered, outcome = "score", cluster = "clinic")
case("cluster_robust_ols", clustered, arm = "within_clinic", outcome = "score", cluster = "clinic", categorical = "clinic")
for (correlation in c("independence", "exchangeable")) {
  gee <- function(family, ...) {
    adjusted("gee", clustered, cluster = "clinic", ..., options = list(correlation = correlation, family = family))
  }
  gee("binomial", outcome = "response")
  gee("gaussian", outcome = "score")
  gee("poisson", outcome = "attacks", exposure = "years")
}
mixed <- function(write, ...) {
  write("mmrm", repeated, outcome = "score", subject = "id", visit = "week", visit_order = c("2", "4", "8", "12"), ...)
}
mixed(both)
mixed(adjusted, options = list(by_visit = c("age", "site")))
