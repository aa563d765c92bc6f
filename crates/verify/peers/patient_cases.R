# Simulates trials of random size, allocation, effect and ties, and puts each through the peers of
# every estimator. It writes their rows into FOLDER/data, and prints their cases, one a line.
# Usage, from this folder: Rscript patient_cases.R TRIALS SEED FOLDER
arguments <- commandArgs(TRUE)
set.seed(as.integer(arguments[2]))
folder <- arguments[3]
dir.create(file.path(folder, "data"), showWarnings = FALSE)
survival <- new.env()
regression <- new.env()
sys.source("survival_peers.R", survival)
sys.source("regression_peers.R", regression)

pick <- function(...) sample(list(...), 1)[[1]]
save <- function(name, data) {
  file <- paste0("data/", name, ".csv")
  write.csv(data[sample(nrow(data)), ], file.path(folder, file), row.names = FALSE, quote = FALSE, na = "")
  file
}

simulated <- function() {
  n <- sample(90:220, 1)
  clinics <- sample(12:24, 1)
  effect <- runif(1, -0.3, 0.8)
  digits <- pick(0, 1, 3)
  d <- data.frame(
    arm = rbinom(n, 1, pick(0.35, 0.5, 0.67)), age = round(rnorm(n, 60, 9)), marker = round(rlnorm(n, 0, 0.5), 2),
    site = sample(c("a", "b", "c"), n, TRUE, c(4, 3, 3)), sex = rbinom(n, 1, 0.5), clinic = sample(clinics, n, TRUE)
  )
  risk <- (d$age - 60) / 20 + (d$site == "b") / 3 + rnorm(clinics, 0, 0.3)[d$clinic]
  shape <- runif(1, 0.7, 1.6) * ifelse(d$arm == 1, pick(1, 1, 1.4), 1)
  event <- rweibull(n, shape, runif(1, 9, 22) * exp(effect * d$arm - risk))
  leaves <- pmin(rexp(n, 1 / pick(25, 60, 200)), runif(n, 18, 30))
  d$time <- ceiling(pmin(event, leaves) * 10^digits) / 10^digits
  d$status <- 1 * (event < leaves)
  d$cause <- d$status * sample(1:2, n, TRUE, c(2, 1))
  d$response <- rbinom(n, 1, plogis(risk + effect * d$arm + runif(1, -1, 0.5)))
  d$score <- round(rnorm(n, 2 * risk + effect * d$arm, 1 + d$arm * pick(0, 1)), 1)
  d$years <- round(runif(n, 0.5, 2), 1)
  d$attacks <- rnbinom(n, size = runif(1, 0.6, 2.5), mu = d$years * exp(risk / 2 - effect * d$arm + runif(1, 0.3, 1.2)))
  d$chosen <- rbinom(n, 1, plogis(risk + d$marker / 2 - 0.7))
  d$age[sample(n, pick(0, 0, 5))] <- NA
  d
}

visits <- function(weeks) {
  n <- sample(40:70, 1)
  patients <- data.frame(id = seq_len(n), arm = rbinom(n, 1, 0.5), age = round(rnorm(n, 60, 9)))
  d <- merge(patients, data.frame(week = weeks))
  d$score <- round(rnorm(n, 0, runif(1, 1, 3))[d$id] + rnorm(nrow(d), d$week * d$arm * runif(1, 0, 0.4), sqrt(d$week)), 1)
  d[d$week <= sample(weeks, n, TRUE, c(rep(1, length(weeks) - 1), 8))[d$id] & runif(nrow(d)) > 0.05, ]
}

for (trial in seq_len(as.integer(arguments[1]))) {
  name <- sprintf("trial-%02d", trial)
  file <- save(name, simulated())
  rows <- read.csv(file.path(folder, file), na.strings = "")
  count <- 0
  id <- function(kind) paste(name, count <<- count + 1, kind, sep = "-")
  arms <- list(arm = "arm", control = "0", treated = "1")
  timed <- function(kind, ..., options = list()) {
    roles <- c(arms, list(time = "time", event = "status", event_value = 1, ...))
    cat(survival$survival_line(id(kind), kind, list(data = file, filter = list(), roles = roles, options = options), rows), "\n", sep = "")
  }
  case <- function(kind, ..., data = file, options = list()) {
    regression$write_case(id(kind), kind, list(data = data, roles = modifyList(arms, list(...)), options = options), folder)
  }
  adjusted <- function(write, ...) write(..., numeric = pick("age", c("age", "marker")), categorical = "site")
  horizon <- function() list(tau = round(unname(quantile(rows$time, runif(1, 0.3, 0.7))), 1))
  ties <- function() pick("efron", "breslow")

  timed("km", options = list(conf_type = pick("log", "log-log", "plain"), times = sort(sample(18, 2))))
  timed("logrank")
  timed("logrank", strata = pick("site", c("site", "sex")))
  timed("logrank", options = pick(list(rho = 1), list(rho = 0.5), list(gamma = 1), list(rho = 1, gamma = 1)))
  timed("maxcombo")
  timed("rmst", options = horizon())
  timed("milestone_risk", options = horizon())
  timed("cox", options = list(ties = ties()))
  adjusted(timed, "cox", options = list(ties = ties()))
  adjusted(timed, "cox", strata = "sex", cluster = "clinic", options = list(ties = ties()))
  adjusted(timed, "cox_zph", options = list(ties = ties(), transform = pick("km", "rank", "identity", "log")))
  adjusted(timed, "cox_standardised_risk", options = horizon())
  adjusted(case, "competing_risks", time = "time", event = "cause", event_value = 1, competing_value = 2, options = list(times = sort(sample(2:12, 2))))

  adjusted(case, "logistic_standardised", outcome = "response", outcome_value = 1)
  case("two_proportions", outcome = "response", outcome_value = 1, options = list(null = pick(0, -0.1, 0.05)))
  case("cmh", outcome = "response", outcome_value = 1, strata = pick("site", c("site", "sex")), options = list(null = pick(0, -0.1)))
  adjusted(case, "ancova", outcome = "score")
  adjusted(case, "negative_binomial", outcome = "attacks", exposure = "years")
  adjusted(case, "cluster_robust_ols", outcome = "score", cluster = "clinic")
  gee <- function(family, ...) {
    adjusted(case, "gee", cluster = "clinic", ..., options = list(correlation = pick("independence", "exchangeable"), family = family))
  }
  gee("binomial", outcome = "response")
  if (runif(1) < 0.5) gee("gaussian", outcome = "score") else gee("poisson", outcome = "attacks", exposure = "years")
  family <- pick("gaussian", "binomial")
  adjusted(case, "iptw_aipw", arm = "chosen", outcome = if (family == "gaussian") "score" else "response", options = list(family = family))
  weeks <- pick(c(2, 4, 8), c(2, 4, 8, 12))
  case(
    "mmrm",
    data = save(paste0(name, "-visits"), visits(weeks)), outcome = "score", numeric = "age",
    subject = "id", visit = "week", visit_order = as.character(weeks)
  )
}
