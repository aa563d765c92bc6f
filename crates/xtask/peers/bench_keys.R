# Each target of some tasks of the analysis suite, by R's survival package.
# A task is a CSV file of its patients, any reference population, and its key.
suppressMessages({library(survival); library(splines); library(jsonlite)})
tau <- 365
straight <- "AGE + BMI + HX_HTN + HX_DM2 + HX_CKD"
model <- function(left, right) as.formula(paste(left, "~", right))
summarised <- function(time, survival) {
  keep <- time < tau
  c(1 - min(survival[time <= tau], 1), sum(diff(c(0, time[keep], tau)) * c(1, survival[keep])))
}
plain <- function(d) with(survfit(Surv(DAYS, EVENT) ~ 1, d), summarised(time, surv))
weighted <- function(d) {
  # Within a day, events come before dropouts.
  d$end <- d$DAYS - 0.5 * d$EVENT
  d$left <- d$EVENT == 0 & d$DAYS < tau
  fit <- coxph(model("Surv(end, left)", straight), d, model = TRUE)
  base <- basehaz(fit, centered = FALSE)
  before <- stepfun(base$time, c(0, base$hazard), right = TRUE)
  relative <- exp(drop(model.matrix(fit) %*% coef(fit)))
  days <- sort(unique(d$DAYS[d$EVENT == 1]))
  hazard <- sapply(days, function(t) {
    w <- exp(before(t) * relative) * (d$DAYS >= t)
    sum(w[d$DAYS == t & d$EVENT == 1]) / sum(w)
  })
  summarised(days, cumprod(1 - hazard))
}
standardised <- function(d, all, population, bends) {
  bent <- function(name) {
    k <- quantile(all[[name]], c(0.05, 0.35, 0.65, 0.95))
    sprintf("ns(%s, knots = c(%f, %f), Boundary.knots = c(%f, %f))", name, k[2], k[3], k[1], k[4])
  }
  right <- if (bends) paste(bent("AGE"), "+", bent("BMI"), "+ HX_HTN + HX_DM2 + HX_CKD") else straight
  fit <- coxph(model("Surv(DAYS, EVENT)", right), d, model = TRUE)
  with(survfit(fit, population, se.fit = FALSE), summarised(time, rowMeans(surv)))
}
corrected <- function(d) {
  rowSums(sapply(split(d, d$VALSTRAT), function(s) {
    rate <- function(v) if (all(is.na(v))) c(0, 1) else rep(mean(v, na.rm = TRUE), 2)
    routine <- plain(s)[1]
    nrow(s) / nrow(d) * (routine * rate(s$ADJEVNT[s$EVENT == 1]) +
      (1 - routine) * rate(s$ADJEVNT[s$EVENT == 0 & s$DAYS >= tau]))
  }))
}
wedge <- function(d) {
  d$id <- seq_len(nrow(d))
  spans <- tmerge(d, d, id, end = event(ENTRY_DAY + DAYS, EVENT), tstart = ENTRY_DAY,
                  tstop = ENTRY_DAY + DAYS, on = tdc(CROSSOVER_DAY))
  fit <- coxph(model("Surv(tstart, tstop, end)", paste("on + SITEID +", straight)), spans, model = TRUE)
  base <- basehaz(fit, centered = FALSE)
  total <- stepfun(base$time, c(0, base$hazard))
  arm <- function(on) {
    d$on <- on
    relative <- exp(predict(fit, d, type = "lp", reference = "zero"))
    summarised(1:tau, sapply(1:tau, function(t) mean(exp(-relative * (total(d$ENTRY_DAY + t) - total(d$ENTRY_DAY))))))
  }
  c(coef(fit)[["on"]], arm(1) - arm(0))
}
target <- function(d, reference, scale, method) {
  at <- match(scale, c("risk-difference", "rmst-difference"))
  if (method == "period-adjusted") return(wedge(d)[if (is.na(at)) 1 else at + 1])
  if (is.na(at)) {
    right <- if (method == "cox") "treated" else paste("treated +", straight)
    return(coef(coxph(model("Surv(DAYS, EVENT)", right), d))[[1]])
  }
  population <- if (is.null(reference)) d else reference
  ends <- sapply(split(d, d$treated), function(a) rep_len(switch(method,
    "kaplan-meier" = plain(if (is.null(reference)) a else a[a$BMI >= 35, ])[at],
    "censoring-weights" = weighted(a)[at],
    "linear-standardisation" = standardised(a, d, population, FALSE)[at],
    "flexible-standardisation" = standardised(a, d, population, TRUE)[at],
    if (!is.null(a$VALSTRAT)) corrected(a)
    else if (at == 1) c(mean(a$EVENT), mean(a$EVENT | a$DAYS < tau))
    else c(mean(a$DAYS), mean(ifelse(a$EVENT == 1, a$DAYS, tau)))), 2))
  ends[, 2] - rev(ends[, 1])
}
gaps <- do.call(rbind, lapply(commandArgs(TRUE), function(stem) {
  d <- read.csv(paste0(stem, ".patients.csv"))
  if (!is.null(d$ARM)) d$treated <- as.numeric(!d$ARM %in% c("Placebo", "Usual care"))
  file <- paste0(stem, ".reference.csv")
  reference <- if (file.exists(file)) read.csv(file)
  targets <- Filter(function(t) !is.null(t$value), read_json(paste0(stem, ".json"))$accepted)
  do.call(rbind, lapply(targets, function(t) data.frame(
    method = t$method, gap = max(abs(target(d, reference, t$scale, t$method) - unlist(t$value))) / t$se
  )))
}))
cat(toJSON(gaps, digits = NA))
