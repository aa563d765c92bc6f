# R's answers to the cases of survival curves, log-rank tests and the Cox model.
# Each function takes the rows and the case's options. Needs survival, mvtnorm and jsonlite.
library(survival)
tight <- coxph.control(eps = 1e-12, toler.chol = 1e-13, iter.max = 100)
arms <- c("control", "treated")
named <- function(values, ...) setNames(as.list(unname(values)), paste0(...))
each_arm <- function(d, answer) {
  do.call(c, lapply(0:1, function(arm) {
    own <- answer(d[d$A == arm, ])
    named(own, arms[arm + 1], ".", names(own))
  }))
}
wald <- function(key, value, se) {
  reach <- qnorm(0.975) * se
  named(c(value, se, value - reach, value + reach, 2 * pnorm(-abs(value / se))), key, c("", "_se", "_lower", "_upper", "_p"))
}
curve_of <- function(d, ...) survfit(Surv(T_, E) ~ 1, d, ...)
cox_of <- function(d, ties = NULL) {
  left <- if (is.null(d$T0)) "Surv(T_, E) ~ A" else "Surv(T0, T_, E) ~ A"
  terms <- c(left, attr(d, "covariates"), if (!is.null(d[["S"]])) "strata(S)", if (!is.null(d$CL)) "cluster(CL)")
  coxph(as.formula(paste(terms, collapse = " + ")), d, ties = c(ties, "efron")[1], control = tight, model = TRUE)
}
labels_of <- function(names) sub("^A$", "arm", sub("_is_", "=", sub("_is_$", "", names)))

# Observed less expected treated events under Fleming-Harrington weights, with their covariance.
weighted_scores <- function(d, rho, gamma) {
  parts <- lapply(split(d, if (is.null(d[["S"]])) 1 else d$S), function(own) {
    times <- sort(unique(own$T_[own$E == 1]))
    count <- function(keep) vapply(times, function(t) sum(keep(t)), 0)
    n <- count(function(t) own$T_ >= t)
    events <- count(function(t) own$T_ == t & own$E)
    share <- count(function(t) own$T_ >= t & own$A) / n
    before <- head(c(1, cumprod(1 - events / n)), -1)
    w <- outer(before, rho, "^") * outer(1 - before, gamma, "^")
    variance <- events * share * (1 - share) * (n - events) / pmax(n - 1, 1)
    cbind(crossprod(w, count(function(t) own$T_ == t & own$E & own$A) - events * share), crossprod(w, w * variance))
  })
  total <- Reduce(`+`, parts)
  list(z = total[, 1] / sqrt(diag(total[, -1, drop = FALSE])), covariance = total[, -1, drop = FALSE])
}

peers <- list(
  km = function(d, options) {
    each_arm(d, function(own) {
      fit <- curve_of(own, conf.type = options$conf_type)
      at <- summary(fit, times = options$times, extend = TRUE)
      keys <- rep(c("surv", "se", "lower", "upper", "at_risk"), each = length(options$times))
      c(
        n = nrow(own), events = sum(own$E),
        named(unlist(quantile(fit)), c("q25", "median", "q75"), rep(c("", "_lower", "_upper"), each = 3)),
        named(c(at$surv, at$std.err, at$lower, at$upper, at$n.risk), keys, "@", options$times)
      )
    })
  },
  logrank = function(d, options) {
    exponents <- modifyList(list(rho = 0, gamma = 0), options)
    if (exponents$gamma != 0) {
      scores <- weighted_scores(d, exponents$rho, exponents$gamma)
      return(list(z = scores$z, chisq = scores$z^2, variance = c(scores$covariance)))
    }
    test <- survdiff(if (is.null(d[["S"]])) Surv(T_, E) ~ A else Surv(T_, E) ~ A + strata(S), d, rho = exponents$rho)
    counts <- c(sum(as.matrix(test$obs)[2, ]), sum(as.matrix(test$exp)[2, ]))
    c(
      chisq = list(test$chisq), p = test$pvalue, variance = test$var[2, 2], z = -diff(counts) / sqrt(test$var[2, 2]),
      if (exponents$rho == 0) named(counts, c("observed", "expected"), "_treated")
    )
  },
  maxcombo = function(d, options) {
    scores <- weighted_scores(d, c(0, 0, 1, 1), c(0, 1, 0, 1))
    correlation <- cov2cor(scores$covariance)
    keys <- c("fh00", "fh01", "fh10", "fh11")
    pairs <- t(combn(4, 2))
    # Summed over which statistic is the first to fall below: one less the chance inside loses the tail.
    falls_below <- function(lower, upper) {
      rule <- mvtnorm::GenzBretz(maxpts = 1e6, abseps = 0, releps = 1e-4)
      pnorm(lower) + sum(sapply(2:4, function(k) {
        mvtnorm::pmvnorm(c(-Inf, rep(lower, k - 1)), c(lower, rep(upper, k - 1)), corr = correlation[k:1, k:1], algorithm = rule, seed = 1)
      }))
    }
    c(
      named(scores$z, "z.", keys), named(correlation[pairs], "corr.", keys[pairs[, 1]], ".", keys[pairs[, 2]]),
      maxcombo_p_two_sided = 2 * falls_below(-max(abs(scores$z)), max(abs(scores$z))),
      maxcombo_p_one_sided = falls_below(min(scores$z), Inf)
    )
  },
  rmst = function(d, options) {
    own <- each_arm(d, function(own) {
      named(summary(curve_of(own), rmean = options$tau)$table[c("rmean", "se(rmean)")], c("rmst", "se"))
    })
    means <- c(own$control.rmst, own$treated.rmst)
    se <- c(own$control.se, own$treated.se)
    ratio <- exp(diff(log(means)) + c(0, -1, 1) * qnorm(0.975) * sqrt(sum((se / means)^2)))
    c(own, wald("difference", diff(means), sqrt(sum(se^2))), named(ratio, "ratio", c("", "_lower", "_upper")))
  },
  milestone_risk = function(d, options) {
    own <- each_arm(d, function(own) with(summary(curve_of(own), times = options$tau, extend = TRUE), list(risk = 1 - surv, se = std.err)))
    c(own, with(own, wald("difference", treated.risk - control.risk, sqrt(control.se^2 + treated.se^2))))
  },
  cox = function(d, options) {
    fit <- cox_of(d, options$ties)
    se <- ifelse(is.na(coef(fit)), NA, sqrt(diag(vcov(fit))))
    keys <- labels_of(names(coef(fit)))
    c(
      events = fit$nevent, wald("log_hr", coef(fit)[1], se[1]), hr = exp(coef(fit)[[1]]),
      named(c(fit$loglik, fit$score), c("loglik_null", "loglik", "score_chisq")),
      named(coef(fit), "coef.", keys), named(se, "se.", keys),
      if (!is.null(d$CL)) list(log_hr_se_model_based = sqrt(fit$naive.var[1, 1]))
    )
  },
  cox_zph = function(d, options) {
    table <- cox.zph(cox_of(d, options$ties), transform = options$transform)$table
    named(c(table), rep(colnames(table), each = nrow(table)), ".", labels_of(rownames(table)))
  },
  cox_standardised_risk = function(d, options) {
    fit <- cox_of(d, "breslow")
    risks <- sapply(0:1, function(arm) {
      d$A <- arm
      1 - mean(summary(survfit(fit, d, se.fit = FALSE), times = options$tau, extend = TRUE)$surv)
    })
    c(named(risks, arms, ".risk"), difference = diff(risks))
  }
)

# The rows of a case, with a column for each role.
prepare <- function(d, input) {
  roles <- input$roles
  text <- function(column) ifelse(is.na(d[[column]]), "", as.character(d[[column]]))
  for (column in names(input$filter)) d <- d[text(column) %in% input$filter[[column]], ]
  d <- d[text(roles$arm) %in% c(roles$control, roles$treated), ]
  d <- d[complete.cases(d[unlist(roles[c("time", "event", "start", "numeric", "categorical", "strata", "cluster")])]), ]
  d[c("A", "T_", "E")] <- list(1 * (text(roles$arm) == roles$treated), d[[roles$time]], 1 * (d[[roles$event]] %in% roles$event_value))
  if (!is.null(roles$start)) d$T0 <- d[[roles$start]]
  if (!is.null(roles$strata)) d$S <- interaction(d[roles$strata], drop = TRUE)
  if (!is.null(roles$cluster)) d$CL <- as.integer(factor(d[[roles$cluster]]))
  factors <- sprintf("%s_is_", roles$categorical)
  d[factors] <- lapply(d[roles$categorical], factor)
  structure(d, covariates = c(roles$numeric, factors))
}

# One line of a file of cases. MaxCombo's p-values are numerical integrals, good to about three digits.
case_line <- function(id, kind, input, expected, source) {
  tolerance <- Map(function(key, value) {
    if (is.numeric(value)) signif(pmax(abs(value) * if (startsWith(key, "maxcombo_p")) 0.005 else 1e-6, 1e-12, na.rm = TRUE), 3) else 0
  }, names(expected), expected)
  source <- paste0(R.version$version.string, "; survival ", packageVersion("survival"), ": ", source)
  case <- list(id = id, kind = kind, input = input, expected = expected, tolerance = tolerance, source = source)
  jsonlite::toJSON(case, auto_unbox = TRUE, na = "null", digits = I(12))
}

survival_line <- function(id, kind, input, data) {
  d <- prepare(data, input)
  expected <- c(rows_used = nrow(d), peers[[kind]](d, input$options))
  lists <- intersect(names(input$roles), c("numeric", "categorical", "strata", "event_value"))
  input$roles[lists] <- lapply(input$roles[lists], I)
  if (!is.null(input$options$times)) input$options$times <- I(input$options$times)
  input$filter <- lapply(input$filter, I)
  for (key in c("filter", "options")) if (length(input[[key]]) == 0) input[[key]] <- setNames(list(), character())
  case_line(id, kind, input, expected, "survival_peers.R")
}
