# The methods of `analyze` that no package offers whole, each written slowly from its definition.
# The rows have `arm` (0 or 1), `time`, and `status` (0 censored, 1 the event, 2 a competing one).

# The risk by the horizon and the mean time without the event, when `weights(t)` are those at time t.
weighted_curve <- function(d, horizon, weights = function(t) rep(1, nrow(d))) {
  free <- 1
  result <- c(risk = 0, rmst = horizon)
  for (t in sort(unique(d$time[d$status > 0 & d$time <= horizon]))) {
    w <- weights(t)
    hazard <- sapply(1:2, function(cause) sum(w[d$time == t & d$status == cause])) / sum(w[d$time >= t])
    result <- result + free * hazard[1] * c(1, t - horizon)
    free <- free * (1 - sum(hazard))
  }
  result
}
by_arm <- function(d, value) sapply(0:1, function(arm) unname(value(d[d$arm == arm, ])))

# One over each patient's chance of staying until just before t, by a Cox model of dropout.
censoring_weights <- function(d, horizon) {
  d$until <- d$time - 1e-5 * (d$status != 0)
  fit <- coxph(Surv(until, status == 0 & time < horizon) ~ score + sex, d, ties = "efron", control = tight, model = TRUE)
  staying <- survfit(fit, d, se.fit = FALSE)
  function(t) 1 / rbind(1, staying$surv)[1 + sum(staying$time < t), ]
}
treatment_weights <- function(d) {
  chance <- fitted(glm(arm ~ score + sex, binomial, d, control = glm.control(1e-14, 100)))
  1 / ifelse(d$arm == 1, chance, 1 - chance)
}

# The mean risk of the `target` patients, by a Cox model of `d`.
standardised <- function(d, model, target, horizon) {
  fit <- coxph(model, d, ties = "breslow", control = tight, model = TRUE)
  1 - mean(summary(survfit(fit, target, se.fit = FALSE), times = horizon)$surv)
}

# The standard error from leaving out each clinic in turn.
jackknife <- function(d, estimate) {
  refits <- sapply(unique(d$clinic), function(clinic) estimate(d[d$clinic != clinic, ]))
  sqrt(sum((refits - mean(refits))^2) * (length(refits) - 1) / length(refits))
}

# Follow-up, cut wherever the period, the span of time since entry or the exposure changes. With no
# `length` of period, each patient keeps their own period and arm.
split_wedge <- function(d, spans, length) {
  do.call(rbind, lapply(seq_len(nrow(d)), function(i) {
    own <- d[i, ]
    cuts <- c(spans, if (!is.null(length)) c(length * 1:60, own$switch) - own$entry)
    ends <- sort(unique(c(cuts[cuts > 0 & cuts < own$time], own$time)))
    width <- diff(c(0, ends))
    middle <- ends - width / 2
    data.frame(
      patient = i, clinic = own$clinic, width, span = findInterval(middle, spans),
      event = own$status * (ends == own$time),
      period = if (is.null(length)) own$period else (own$entry + middle) %/% length,
      exposed = if (is.null(length)) own$arm else 1 * (own$entry + middle > own$switch)
    )
  }))
}

# The log hazard ratio, and each arm's risk. The spans end at the quartiles of the times of the
# events, and the last period runs to the end of follow-up.
wedge_model <- function(d, horizon, length = NULL) {
  events <- sort(d$time[d$status == 1])
  spans <- events[floor(NROW(events) * 1:3 / 4) + 1]
  seen <- split_wedge(d, spans, length)
  whole <- split_wedge(transform(d, time = horizon), spans, length)
  last <- if (is.null(length)) Inf else floor(max(d$entry + d$time) / length - 0.5)
  model <- event ~ exposed + factor(pmin(period, last)) + factor(span) + factor(clinic) + offset(log(width))
  function(rows) {
    fit <- glm(model, poisson, seen[seen$clinic %in% rows$clinic, ], control = glm.control(1e-13, 100))
    target <- whole[whole$clinic %in% rows$clinic, ]
    risks <- sapply(0:1, function(arm) {
      mean(1 - exp(-tapply(predict(fit, transform(target, exposed = arm), "response"), target$patient, sum)))
    })
    list(log_ratio = coef(fit)[["exposed"]], risks = risks)
  }
}

# One arm's adjudicated risk. `unchecked` is the share of true events among routine non-events, for
# where none of those was adjudicated.
adjudicated_risk <- function(d, horizon, verdict, strata = 1, unchecked = NA) {
  sum(sapply(split(d, strata), function(own) {
    routine <- 1 - summary(survfit(Surv(time, status) ~ 1, own), times = horizon)$surv
    confirmed <- mean(own[[verdict]][own$status == 1 & own$time <= horizon], na.rm = TRUE)
    missed <- mean(own[[verdict]][own$time > horizon], na.rm = TRUE)
    nrow(own) / nrow(d) * (routine * confirmed + (1 - routine) * if (is.nan(missed)) unchecked else missed)
  }))
}

# One arm's least and greatest risk or restricted mean. Each dropout is given what the curve expects
# of those still followed, moved either way by `delta` of the possible range.
dropout_range <- function(d, horizon, measure, delta) {
  rowMeans(sapply(seq_len(nrow(d)), function(i) {
    t <- d$time[i]
    if (d$status[i] > 0 || t >= horizon) {
      return(rep(weighted_curve(d[i, ], horizon)[[measure]], 2))
    }
    range <- if (measure == "risk") c(0, 1) else c(t, horizon)
    expected <- weighted_curve(d[d$time > t, ], horizon)[[measure]]
    pmin(pmax(expected + c(-1, 1) * delta * diff(range), range[1]), range[2])
  }))
}
