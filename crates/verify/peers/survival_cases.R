# Simulates small trials into ../cases/data, and writes their cases with R's answers, one a line:
# those of the estimators to ../cases/survival.jsonl, and those of whole analyses to FILE.
# Usage, from this folder: Rscript survival_cases.R [FILE, by default ../cases/analyze.jsonl]
source("survival_peers.R")
source("analyze_peers.R")
set.seed(1)

# Writes the rows, and returns them as they are read back, with their file's name.
save <- function(name, data) {
  file <- paste0("data/simulated_", name, ".csv")
  write.csv(data, file.path("../cases", file), row.names = FALSE, quote = FALSE, na = "")
  structure(read.csv(file.path("../cases", file), na.strings = ""), file = file)
}
patients <- function(n) data.frame(arm = rbinom(n, 1, 0.5), score = round(rnorm(n), 2), sex = rbinom(n, 1, 0.5))
follow <- function(d, hazard, dropout, end = 24, digits = 3) {
  event <- rexp(nrow(d), hazard)
  leaves <- pmin(rexp(nrow(d), dropout), end)
  cbind(d, time = ceiling(pmin(event, leaves) * 10^digits) / 10^digits, status = 1 * (event < leaves))
}

tied <- save("tied", local({
  d <- cbind(patients(180), site = sample(c("a", "b", "c"), 180, TRUE, 3:1), clinic = sample(20, 180, TRUE))
  d <- follow(d, exp(d$score / 2 - d$arm / 2 + (d$site == "b") / 2) / 10, 1 / 30, digits = 0)
  d$score[sample(180, 6)] <- NA
  d
}))
# The control curve lies flat at each quartile and reaches zero; the other ends flat at its median.
flat <- save("flat", data.frame(arm = rep(0:1, each = 32), time = c(0:31 %/% 2, 1:32), status = rep(1:0, c(48, 16))))
recurrent <- save("recurrent", local({
  d <- cbind(patient = 1:70, patients(70), site = sample(c("a", "b", "c"), 70, TRUE))
  do.call(rbind, lapply(split(d, d$patient), function(own) {
    times <- sample(0:5, 1) + cumsum(c(0, ceiling(rexp(8, rgamma(1, 3, 3) * exp(own$score / 3 - own$arm / 2) / 12))))
    times <- c(times[times < 30], 30)
    data.frame(own, start = head(times, -1), time = times[-1], status = 1 * (times[-1] < 30), row.names = NULL)
  }))
}))

lines <- character()
case <- function(kind, data, ..., filter = list(), options = list()) {
  roles <- list(time = "time", event = "status", event_value = 1, arm = "arm", control = "0", treated = "1", ...)
  input <- list(data = attr(data, "file"), filter = filter, roles = roles, options = options)
  lines <<- c(lines, survival_line(paste0(kind, "-", length(lines) + 1), kind, input, data))
}
adjusted <- function(...) case(..., numeric = "score", categorical = "site")
spans <- function(...) adjusted(..., recurrent, start = "start")

for (data in list(tied, flat)) {
  for (type in c("log", "log-log", "plain")) case("km", data, options = list(conf_type = type, times = c(0, 0.5, 6, 15, 40)))
  for (kind in c("logrank", "maxcombo")) case(kind, data)
  for (kind in c("rmst", "milestone_risk")) case(kind, data, options = list(tau = 12))
}
case("km", tied, filter = list(site = "c"), options = list(conf_type = "log", times = 12))
case("rmst", tied, filter = list(site = c("a", "c")), options = list(tau = 7.5))
case("logrank", tied, strata = c("site", "sex"))
case("logrank", tied, strata = "site", options = list(rho = 1))
case("logrank", tied, options = list(rho = 0.5, gamma = 2))
case("maxcombo", tied, strata = "site")
for (ties in c("efron", "breslow")) {
  options <- list(ties = ties)
  case("cox", flat, options = options)
  adjusted("cox", tied, options = options)
  case("cox", tied, numeric = "score", strata = c("site", "sex"), cluster = "clinic", options = options)
  spans("cox", strata = "sex", cluster = "patient", options = options)
  options$transform <- "km"
  adjusted("cox_zph", tied, strata = "sex", options = options)
  spans("cox_zph", strata = "sex", options = options)
}
for (transform in c("rank", "identity", "log")) {
  adjusted("cox_zph", tied, options = list(transform = transform))
  spans("cox_zph", options = list(transform = transform))
}
case("cox_standardised_risk", flat, options = list(tau = 12))
adjusted("cox_standardised_risk", tied, options = list(tau = 12))
writeLines(lines, "../cases/survival.jsonl")

# Whole analyses. Each value is keyed by its JSON pointer in the result, and the horizon is 12.
lines <- character()
analysis <- function(id, data, request, ..., source = "analyze_peers.R") {
  usual <- list(arm = "arm", control = "0", time = "time", event = "status", time_unit = "months", cluster = "none")
  request <- modifyList(usual, request)
  lists <- intersect(names(request), c("covariates", "strata", "event_value", "competing_value", "validation_strata", "reference_where"))
  request[lists] <- lapply(request[lists], I)
  lines <<- c(lines, case_line(id, "analyze", list(data = attr(data, "file"), request = request), c(...), source))
}
under <- function(path, ...) named(list(...), path, "/", names(list(...)))
primary <- function(...) under("/primary", ...)
contrasted <- function(method, values) primary(method = method, by_arm = values, estimate = diff(values))
bounded <- function(method, ranges) primary(method = method, answer = "bounds", bounds = ranges[, 2] - rev(ranges[, 1]))
limited <- function(value, se, reach, scale = identity) primary(se = se, lower = scale(value - reach * se), upper = scale(value + reach * se))
question <- function(measure, ...) list(estimand = paste0(measure, "-difference"), horizon = "12", ...)
covariates <- c("score", "sex")
measures <- c("risk", "rmst")

dropout <- save("dropout", local({
  d <- cbind(patients(400), clinic = sample(10, 400, TRUE))
  d <- follow(d, exp(0.7 * d$score + d$sex / 3 - d$arm / 2) / 16, exp(0.7 * d$score) / 28)
  transform(d, cause = status * sample(1:2, 400, TRUE, c(7, 3)))
}))
observed <- save("observed", local({
  d <- cbind(patients(400), clinic = sample(10, 400, TRUE))
  d$arm <- rbinom(400, 1, plogis(0.7 * d$score - d$sex / 2))
  follow(d, exp(0.6 * d$score - d$arm / 2) / 16, 1 / 40)
}))
for (measure in measures) {
  weighted <- function(d) by_arm(d, function(own) weighted_curve(own, 12, censoring_weights(own, 12))[measure])
  analysis(
    paste0("censoring-weights-", measure), dropout, question(measure, covariates = covariates, cluster = "clinic"),
    contrasted("censoring-weights", weighted(dropout)), primary(se = jackknife(dropout, function(d) diff(weighted(d))))
  )
  analysis(
    paste0("censoring-weights-competing-", measure), dropout,
    question(measure, covariates = covariates, event = "cause", event_value = "1", competing_value = "2"),
    contrasted("censoring-weights", weighted(transform(dropout, status = cause)))
  )
  balanced <- function(d) {
    by_arm(cbind(d, w = treatment_weights(d)), function(own) {
      at <- summary(survfit(Surv(time, status) ~ 1, own, weights = w), times = 12, rmean = 12)
      if (measure == "risk") 1 - at$surv else at$table["rmean"]
    })
  }
  analysis(
    paste0("iptw-", measure), observed, question(measure, covariates = covariates, observational = TRUE, cluster = "clinic"),
    contrasted("iptw", balanced(observed)), primary(se = jackknife(observed, function(d) diff(balanced(d))))
  )
  doubly <- by_arm(cbind(dropout, w = treatment_weights(dropout)), function(own) {
    staying <- censoring_weights(own, 12)
    weighted_curve(own, 12, function(t) own$w * staying(t))[measure]
  })
  analysis(
    paste0("iptw-and-censoring-weights-", measure), dropout,
    question(measure, covariates = covariates, observational = TRUE), contrasted("iptw", doubly)
  )
  for (delta in c(1, 0.15)) {
    request <- question(measure, informative_dropout = TRUE)
    if (delta < 1) request$delta <- delta
    ranges <- by_arm(dropout, function(own) dropout_range(own, 12, measure, delta))
    analysis(paste0("dropout-bounds-", measure, "-", delta), dropout, request, bounded("bounds", ranges))
  }
}

bent <- save("bent", local({
  d <- cbind(patients(400), clinic = sample(10, 400, TRUE))
  follow(d, exp(0.5 * d$score^2 + d$sex / 3 - d$arm * (0.5 + d$score / 3)) / 25, 1 / 50)
}))
reference <- save("reference", transform(patients(80)[-1], score = round(score / 2 + 0.8, 2)))
straight <- Surv(time, status) ~ score + sex
knots <- quantile(bent$score, c(0.05, 0.35, 0.65, 0.95))
curved <- Surv(time, status) ~ splines::ns(score, knots = knots[2:3], Boundary.knots = knots[c(1, 4)]) + sex
to_population <- function(id, data, method, model, target, ...) {
  risks <- function(d) by_arm(d, function(own) standardised(own, model, if (is.null(target)) d else target, 12))
  analysis(
    id, data, question("standardised-risk", covariates = covariates, cluster = "clinic", ...),
    contrasted(method, risks(data)), primary(se = jackknife(data, function(d) diff(risks(d))))
  )
}
to_population("by-arm-to-reference", dropout, "cox-standardisation-by-arm", straight, reference, reference = attr(reference, "file"))
to_population("splines-to-reference", bent, "spline-standardisation", curved, reference, reference = attr(reference, "file"))
to_population("splines-to-all", bent, "spline-standardisation", curved, NULL)
to_population("splines-to-subgroup", bent, "spline-standardisation", curved, bent[bent$score >= 0.5, ], reference_where = "score>=0.5")

wedge <- save("wedge", local({
  d <- data.frame(clinic = sample(12, 500, TRUE), entry = c(0, round(runif(499, 0, 30), 2)), score = round(rnorm(500), 2))
  d$switch <- 6 * (1 + d$clinic %% 4)
  d$period <- d$entry %/% 6
  d$arm <- 1 * (d$entry >= d$switch)
  hazard <- exp(rnorm(12, 0, 0.3)[d$clinic] + d$score / 2 - d$entry / 40) / 10
  event <- rexp(500, hazard)
  wait <- pmax(d$switch - d$entry, 0)
  event <- pmin(event, wait) + pmax(event - wait, 0) / 0.6
  cbind(d, time = round(pmin(event, 12) + 0.0005, 4), status = 1 * (event < 12))
}))
stepped <- function(id, model, ...) {
  whole <- model(wedge)
  se <- jackknife(wedge, function(d) model(d)$log_ratio)
  analysis(
    paste0(id, "-hazard"), wedge, list(estimand = "hazard-ratio", cluster = "clinic", ...),
    primary(method = "period-adjusted", estimate = exp(whole$log_ratio)), limited(whole$log_ratio, se, qt(0.975, 11), exp)
  )
  analysis(
    paste0(id, "-risk"), wedge, question("risk", cluster = "clinic", ...),
    contrasted("period-adjusted", whole$risks), primary(se = jackknife(wedge, function(d) diff(model(d)$risks)))
  )
}
stepped("wedge", wedge_model(wedge, 12, 6), entry = "entry", switch = "switch", period_length = "6")
stepped("wedge-by-period", wedge_model(wedge, 12), period = "period")

audited <- save("audited", local({
  d <- patients(500)[-2]
  d <- follow(d, exp(d$sex / 2 - d$arm / 3) / 20, 1 / 60)
  routine <- ifelse(d$time > 12, 0, ifelse(d$status == 1, 1, NA))
  truth <- suppressWarnings(rbinom(500, 1, ifelse(routine == 1, 0.9 - d$arm / 5, 0.08 + d$sex / 10)))
  d$verdict <- ifelse(runif(500) < 0.25 + 0.25 * routine + 0.2 * d$sex, truth, NA)
  d$verdict_of_events <- ifelse(routine == 1, d$verdict, NA)
  d
}))
analysis(
  "adjudication", audited, question("risk", adjudicated = "verdict"),
  contrasted("adjudication-corrected", by_arm(audited, function(own) adjudicated_risk(own, 12, "verdict")))
)
analysis(
  "adjudication-by-stratum", audited, question("risk", adjudicated = "verdict", validation_strata = "sex"),
  contrasted("adjudication-corrected", by_arm(audited, function(own) adjudicated_risk(own, 12, "verdict", own$sex)))
)
for (delta in c(1, 0.1)) {
  request <- question("risk", adjudicated = "verdict_of_events")
  if (delta < 1) request$delta <- delta
  ends <- function(own) sapply(c(0, delta), function(share) adjudicated_risk(own, 12, "verdict_of_events", unchecked = share))
  analysis(paste0("adjudication-bounds-", delta), audited, request, bounded("adjudication-corrected", by_arm(audited, ends)))
}

# No two of these times are tied, so a log-rank test is the score test of a Cox model.
clinics <- save("clinics", local({
  d <- data.frame(clinic = sample(14, 300, TRUE, 5:18), site = sample(c("a", "b"), 300, TRUE))
  d$arm <- d$clinic %% 2
  follow(d, exp(rnorm(14, 0, 0.3)[d$clinic] + (d$site == "b") / 2 - d$arm / 2) / 14, 1 / 50, digits = 5)
}))
stopifnot(!anyDuplicated(clinics$time[clinics$status == 1]))
log_ratio <- function(d) coef(coxph(Surv(time, status) ~ arm, d, control = tight))[[1]]
effect <- log_ratio(clinics)
analysis(
  "cluster-jackknife-hazard", clinics, list(estimand = "hazard-ratio", cluster = "clinic"),
  primary(method = "cox", estimate = exp(effect), df = 12), limited(effect, jackknife(clinics, log_ratio), qt(0.975, 12), exp)
)
for (measure in measures) {
  plain <- function(d) by_arm(d, function(own) weighted_curve(own, 12)[measure])
  analysis(
    paste0("cluster-jackknife-", measure), clinics, question(measure, cluster = "clinic"), contrasted("kaplan-meier", plain(clinics)),
    limited(diff(plain(clinics)), jackknife(clinics, function(d) diff(plain(d))), qt(0.975, 12))
  )
}

# The second of rpact 4.4.0's getDesignGroupSequential(informationRates = c(0.4, 0.7, 1),
# alpha = 0.025, typeOfDesign = "asOF" or "asP", tolerance = 1e-10)$criticalValues.
bounds <- c("obrien-fleming" = 2.44454227999, pocock = 2.30507961422)
se <- sqrt(vcov(coxph(Surv(time, status) ~ arm, clinics, control = tight))[[1]])
for (spending in names(bounds)) {
  analysis(
    paste0("repeated-interval-", spending), clinics, list(estimand = "hazard-ratio", information = c(0.4, 0.7), spending = spending),
    under("/interim", efficacy_z = bounds[[spending]]), limited(effect, se, bounds[[spending]], exp),
    source = "coxph, with the bound of rpact 4.4.0"
  )
}

plan <- 'format = 1
arm = [{ name = "0", role = "control" }, { name = "1", role = "experimental" }]
accrual = { duration = "12 months", follow_up = "12 months" }
[[endpoint]]
name = "Survival"
type = "time-to-event"
alpha_one_sided = 0.025
power = 0.9
control_median = "10 months"
hazard_ratio = 1.0
noninferiority_margin = 1.3
stratified = true
'
within_sites <- function(...) coxph(Surv(time, status) ~ arm + strata(site), clinics, ...)
at_margin <- within_sites(init = log(1.3), iter.max = 0)
z <- -sum(residuals(at_margin, "score")) * sqrt(vcov(at_margin)[[1]])
analysis(
  "non-inferiority", clinics, list(plan = list(text = plan), strata = "site"),
  under("/planned_test", z = z, p_one_sided = pnorm(-z), margin = 1.3, rejected = z > qnorm(0.975)),
  primary(estimate = exp(coef(within_sites(control = tight))[[1]])),
  source = "the score test of coxph at the margin"
)

# Schoenfeld's events, and the power averaged over a normal belief about the effect.
next_trial <- function(power, alpha, allocation, share) {
  reach <- qnorm(1 - alpha) + qnorm(power)
  events <- ceiling((reach / effect)^2 * (1 + allocation)^2 / allocation)
  wins <- function(true) pnorm(reach * true / effect - qnorm(1 - alpha)) * dnorm(true, effect, se)
  analysis(
    paste0("next-trial-", allocation), clinics,
    list(estimand = "hazard-ratio", next_power = power, next_alpha_one_sided = alpha, next_allocation = allocation, next_event_probability = share),
    under("/next_trial", events = events, patients = ceiling(events / share), assurance = integrate(wins, effect - 10 * se, effect + 10 * se, rel.tol = 1e-10)$value),
    source = "Schoenfeld's formula and integrate"
  )
}
next_trial(0.9, 0.025, 1, 0.6)
next_trial(0.8, 0.05, 2, 0.45)
writeLines(lines, c(commandArgs(TRUE), "../cases/analyze.jsonl")[1])
