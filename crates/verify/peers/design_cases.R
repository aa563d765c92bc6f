# Writes random design cases with the answers of rpact, gsDesign and clinfun, one JSON object a line.
# Usage: Rscript design_cases.R [cases of each kind = 10] [seed = 1] > cases.jsonl
# Simon's designs are left out where clinfun is not installed.
suppressMessages({
  library(rpact)
  library(gsDesign)
  library(jsonlite)
})
arguments <- as.integer(commandArgs(TRUE))
each <- if (length(arguments) > 0) arguments[1] else 10
set.seed(if (length(arguments) > 1) arguments[2] else 1)

pick <- function(...) sample(list(...), 1)[[1]]
between <- function(low, high, digits = 2) round(runif(1, low, high), digits)
fractions <- function(looks) c(sort(sample(seq(0.25, 0.95, 0.05), looks - 1)), 1)
starts <- function(pieces) c(0, cumsum(sample(1:4, pieces - 1, replace = TRUE)))
spending <- function() {
  pick(
    list(type = "ld_obrien_fleming"), list(type = "ld_pocock"),
    list(type = "hwang_shih_decani", param = between(-6, 2, 1)),
    list(type = "kim_demets", param = between(1, 4, 1))
  )
}
rpact_name <- c(ld_obrien_fleming = "OF", ld_pocock = "P", hwang_shih_decani = "HSD", kim_demets = "KD")
gs_function <- list(ld_obrien_fleming = sfLDOF, ld_pocock = sfLDPocock, hwang_shih_decani = sfHSD, kim_demets = sfPower)
parameter <- function(spending) if (is.null(spending$param)) NA_real_ else spending$param

errors <- function() list(alpha = pick(0.005, 0.0125, 0.025, 0.05), beta = pick(0.05, 0.1, 0.15, 0.2))
sequential <- function(looks) {
  futility <- if (looks > 1 && runif(1) < 0.6) spending()
  c(errors(), list(
    info_fractions = I(fractions(looks)), alpha_spending = spending(),
    beta_spending = futility, binding = !is.null(futility) && runif(1) < 0.5
  ))
}
rpact_design <- function(x) {
  if (length(x$info_fractions) == 1) return(getDesignGroupSequential(kMax = 1, alpha = x$alpha, beta = x$beta))
  futility <- if (!is.null(x$beta_spending)) {
    list(
      typeBetaSpending = paste0("bs", rpact_name[[x$beta_spending$type]]),
      gammaB = parameter(x$beta_spending), bindingFutility = x$binding
    )
  }
  do.call(getDesignGroupSequential, c(list(
    alpha = x$alpha, beta = x$beta, informationRates = c(x$info_fractions),
    typeOfDesign = paste0("as", rpact_name[[x$alpha_spending$type]]), gammaA = parameter(x$alpha_spending)
  ), futility))
}
# gsDesign's efficacy bounds at given events.
at_events <- function(x) {
  gsDesign(
    k = length(x$events), test.type = 1, alpha = x$alpha, n.I = x$events, maxn.IPlan = max(x$events),
    sfu = gs_function[[x$alpha_spending$type]], sfupar = x$alpha_spending$param, r = 60, tol = 1e-9
  )
}
# The bounds that spend these cumulative errors, by Miwa's algorithm for the normal orthant.
by_miwa <- function(events, spent) {
  correlation <- sqrt(outer(events, events, pmin) / outer(events, events, pmax))
  Reduce(function(bounds, k) {
    within <- function(z) mvtnorm::pmvnorm(upper = c(bounds, z), corr = correlation[1:k, 1:k], algorithm = mvtnorm::Miwa(4097))
    if (spent[k] <= spent[k - 1]) return(c(bounds, Inf))
    c(bounds, uniroot(function(z) 1 - within(z) - spent[k], c(0, 9), tol = 1e-10)$root)
  }, seq_along(events)[-1], qnorm(spent[1], lower.tail = FALSE))
}
event_looks <- function() {
  list(
    alpha = errors()$alpha, alpha_spending = spending(), ratio = pick(1, 1.5, 2),
    events = round(fractions(sample(2:5, 1)) * between(150, 800, 0))
  )
}
survival <- function() {
  pieces <- sample(1:3, 1)
  null <- pick(1, 1, 1.3, 0.95)
  list(
    hr = round(null * between(0.6, 0.8), 3), hr0 = null, ratio = pick(1, 1, 2, 0.5),
    hazard_start = I(2 * starts(pieces)), control_hazard = I(round(runif(pieces, 0.02, 0.1), 3)),
    accrual_start = I(starts(sample(1:3, 1))), dropout_prob = pick(0, 0.03, 0.1), dropout_time = 12
  )
}
dropout_hazard <- function(x) -log(1 - x$dropout_prob) / x$dropout_time
breaks <- function(x) if (length(x$hazard_start) > 1) diff(x$hazard_start)

# Each kind returns its input, its expected values, their tolerance and its source.
kinds <- list(
  gs_design = function() {
    x <- sequential(sample(2:6, 1))
    design <- rpact_design(x)
    found <- getDesignCharacteristics(design)
    expected <- list(efficacy_z = design$criticalValues, inflation_factor = found$inflationFactor, cum_power = found$power)
    if (!is.null(x$beta_spending)) expected$futility_z <- I(design$futilityBounds)
    list(x, expected, 1e-4, "rpact getDesignGroupSequential")
  },
  gs_update = function() {
    x <- event_looks()
    x <- list(
      alpha = x$alpha, alpha_spending = x$alpha_spending, observed_events = x$events,
      planned_max_events = round(max(x$events) * between(0.97, 1.15))
    )
    time <- c(head(x$observed_events, -1) / x$planned_max_events, 1)
    spent <- pmin(gs_function[[x$alpha_spending$type]](x$alpha, time, x$alpha_spending$param)$spend, x$alpha)
    design <- getDesignGroupSequential(
      alpha = x$alpha, informationRates = x$observed_events / max(x$observed_events),
      typeOfDesign = "asUser", userAlphaSpending = spent
    )
    # Where looks are close, rpact's grid is too coarse for the tolerance, so mvtnorm is the referee.
    bounds <- by_miwa(x$observed_events, spent)
    if (max(abs(bounds - design$criticalValues)) > 5e-5) return(list(x, list(efficacy_z = bounds), 5e-5, "mvtnorm pmvnorm"))
    list(x, list(efficacy_z = design$criticalValues), 5e-5, "rpact getDesignGroupSequential")
  },
  survival_schoenfeld = function() {
    x <- c(sequential(sample(1:3, 1)), survival())
    x$accrual_rate <- I(sort(sample(10:45, length(x$accrual_start))))
    size <- if (runif(1) < 0.5) list(maxNumberOfSubjects = x$n <- 10 * sample(60:150, 1)) else list(followUpTime = x$min_followup <- sample(6:24, 1))
    pieces <- if (length(x$hazard_start) > 1) list(piecewiseSurvivalTime = c(x$hazard_start))
    found <- do.call(getSampleSizeSurvival, c(size, pieces, list(
      design = rpact_design(x), lambda2 = c(x$control_hazard), hazardRatio = x$hr, thetaH0 = x$hr0,
      allocationRatioPlanned = x$ratio, accrualTime = c(x$accrual_start), accrualIntensity = c(x$accrual_rate),
      dropoutRate1 = x$dropout_prob, dropoutRate2 = x$dropout_prob, dropoutTime = 12
    )))
    # Where the events come before enrolment ends, rpact's size is only the patients in by then.
    stopifnot(found$totalAccrualTime > max(x$accrual_start), found$followUpTime > 0)
    expected <- list(
      events = I(found$maxNumberOfEvents * c(x$info_fractions)), analysis_time = I(c(found$analysisTime)),
      n = found$maxNumberOfSubjects, efficacy_hr = I(c(found$criticalValuesEffectScale))
    )
    list(x, expected, list(events = 0.01, analysis_time = 0.002, n = 0.02, efficacy_hr = 1e-5), "rpact getSampleSizeSurvival")
  },
  survival_lachin_foulkes = function() {
    x <- c(sequential(sample(1:3, 1)), survival(), list(accrual_end = sample(12:24, 1), min_followup = sample(6:24, 1)))
    x$accrual_relative_rate <- I(sort(sample(1:5, length(x$accrual_start))))
    common <- list(
      lambdaC = c(x$control_hazard), S = breaks(x), hr = x$hr, hr0 = x$hr0, eta = dropout_hazard(x),
      gamma = c(x$accrual_relative_rate), R = diff(c(x$accrual_start, x$accrual_end)), ratio = x$ratio,
      T = x$accrual_end + x$min_followup, minfup = x$min_followup, alpha = x$alpha, beta = x$beta
    )
    if (length(x$info_fractions) == 1) {
      found <- do.call(nSurv, common)
      expected <- list(events = I(found$d), analysis_time = I(found$T), n = found$n)
    } else {
      lower <- if (!is.null(x$beta_spending)) list(sfl = gs_function[[x$beta_spending$type]], sflpar = x$beta_spending$param)
      found <- do.call(gsSurv, c(common, lower, list(
        k = length(x$info_fractions), test.type = if (is.null(lower)) 1 else 4 - x$binding, timing = c(x$info_fractions),
        sfu = gs_function[[x$alpha_spending$type]], sfupar = x$alpha_spending$param, r = 60, tol = 1e-9
      )))
      expected <- list(events = found$n.I, analysis_time = found$T, n = max(found$eNC + found$eNE))
    }
    list(x, expected, list(events = 0.01, analysis_time = 0.002, n = 0.02), "gsDesign nSurv, gsSurv")
  },
  binary = function() {
    x <- c(errors(), list(p_control = between(0.15, 0.7), diff0 = pick(0, -0.1, -0.05, 0.05), ratio = pick(1, 2, 0.5, 3)))
    x$p_experimental <- x$p_control + x$diff0 + between(0.08, 0.2)
    found <- getSampleSizeRates(
      alpha = x$alpha, beta = x$beta, pi1 = x$p_experimental, pi2 = x$p_control, thetaH0 = x$diff0, allocationRatioPlanned = x$ratio
    )
    list(x, list(n = found$nFixed), 0.001, "rpact getSampleSizeRates")
  },
  continuous_t = function() {
    x <- c(errors(), list(sd = between(1, 15, 1), diff0 = pick(0, -1, 0.5), ratio = pick(1, 2, 0.5)))
    x$diff <- x$diff0 + x$sd * between(0.2, 2.5)
    found <- getSampleSizeMeans(
      alpha = x$alpha, beta = x$beta, alternative = x$diff, thetaH0 = x$diff0, stDev = x$sd,
      allocationRatioPlanned = x$ratio, normalApproximation = FALSE
    )
    list(x, list(n = found$nFixed), 0.005, "rpact getSampleSizeMeans")
  },
  counts = function() {
    x <- c(errors(), list(
      control_rate = between(0.3, 3), rate_ratio = between(0.5, 0.85), overdispersion = between(0, 1.5),
      exposure = between(0.5, 3, 1), ratio = pick(1, 2, 0.5, 1.5)
    ))
    found <- getSampleSizeCounts(
      alpha = x$alpha, beta = x$beta, lambda2 = x$control_rate, theta = x$rate_ratio,
      overdispersion = x$overdispersion, fixedExposureTime = x$exposure, allocationRatioPlanned = x$ratio
    )
    list(x, list(n_control = found$nFixed2, n_experimental = found$nFixed1), 0, "rpact getSampleSizeCounts")
  },
  simon = if (requireNamespace("clinfun", quietly = TRUE)) function() {
    x <- list(p0 = between(0.05, 0.7), alpha = pick(0.025, 0.05, 0.1), beta = pick(0.1, 0.2), n_max = pick(60, 100, 150))
    x$p1 <- x$p0 + between(0.14, 0.28)
    found <- clinfun::ph2simon(x$p0, x$p1, x$alpha, x$beta, nmax = x$n_max)$out
    keys <- c("r1", "n1", "r", "n", "en0", "pet0")
    expected <- setNames(as.list(c(found[which.min(found[, 5]), ], found[1, ])), c(paste0("optimal_", keys), paste0("minimax_", keys)))
    list(x, expected, 1e-8, "clinfun ph2simon")
  },
  conditional_power = function() {
    x <- c(event_looks(), list(z = between(-0.5, 2), hr = between(0.6, 0.9)))
    x$look <- sample(length(x$events) - 1, 1)
    design <- at_events(x)
    stopifnot(x$z < design$upper$bound[x$look])
    theta <- c(-log(x$hr) * sqrt(x$ratio) / (1 + x$ratio), x$z / sqrt(x$events[x$look]), 0)
    power <- colSums(gsCP(design, i = x$look, zi = x$z, theta = theta, r = 60)$upper$prob)
    list(x, list(cp_at_hr = power[1], cp_at_trend = power[2], cp_at_null = power[3]), 1e-5, "gsDesign gsCP")
  },
  assurance = function() {
    x <- c(event_looks(), list(prior_log_hr_mean = between(-0.5, 0.05), prior_log_hr_sd = between(0.05, 0.5)))
    scale <- sqrt(x$ratio) / (1 + x$ratio)
    prior <- normalGrid(mu = -x$prior_log_hr_mean * scale, sigma = x$prior_log_hr_sd * scale, r = 80)
    list(x, list(assurance = gsPOS(at_events(x), prior$z, prior$wgts)), 1e-5, "gsDesign gsPOS")
  },
  survival_simulation = function() {
    x <- survival()
    x <- c(x[!names(x) %in% c("hr", "hr0")], list(n = 6 * sample(40:120, 1), trials = 10000))
    x$hr <- I(round(runif(length(x$hazard_start), 0.55, 1), 2))
    x$accrual_rate <- I(sort(sample(10:30, length(x$accrual_start))))
    x$events <- round(fractions(sample(2:3, 1)) * x$n * between(0.4, 0.65))
    x$futility_z <- if (runif(1) < 0.5) I(seq(0, by = 0.5, length.out = length(x$events) - 1))
    design <- getDesignGroupSequential(
      informationRates = x$events / max(x$events), typeOfDesign = "asOF",
      futilityBounds = if (is.null(x$futility_z)) NA_real_ else c(x$futility_z)
    )
    x$efficacy_z <- design$criticalValues
    pieces <- if (length(x$hazard_start) > 1) list(piecewiseSurvivalTime = c(x$hazard_start))
    found <- do.call(getSimulationSurvival, c(pieces, list(
      design = design, directionUpper = FALSE, lambda2 = c(x$control_hazard), lambda1 = c(x$control_hazard * x$hr),
      allocation1 = max(x$ratio, 1), allocation2 = max(1 / x$ratio, 1), accrualTime = c(x$accrual_start),
      accrualIntensity = c(x$accrual_rate), maxNumberOfSubjects = x$n, plannedEvents = x$events,
      dropoutRate1 = x$dropout_prob, dropoutRate2 = x$dropout_prob, dropoutTime = 12,
      maxNumberOfIterations = x$trials, seed = sample(1e6, 1)
    )))
    power <- cumsum(found$rejectPerStage)
    error <- sqrt(pmax(power * (1 - power), 1e-3) / x$trials)
    list(x, list(cum_power = power), list(cum_power = 4 * error), "rpact getSimulationSurvival")
  },
  stagewise_inference = function() {
    x <- event_looks()
    x$look <- sample(length(x$events), 1)
    design <- rpact_design(c(x, list(beta = 0.2, info_fractions = x$events / max(x$events))))
    x$z <- round(design$criticalValues[x$look] + between(if (x$look == length(x$events)) -1 else 0.05, 1), 2)
    seen <- getDataset(
      cumulativeEvents = x$events[1:x$look], cumulativeLogRanks = c(rep(-1, x$look - 1), -x$z),
      cumulativeAllocationRatios = rep(x$ratio, x$look)
    )
    found <- suppressMessages(getAnalysisResults(design, seen, directionUpper = FALSE))
    expected <- list(
      p_one_sided = found$finalPValues[x$look], estimate = found$medianUnbiasedEstimates[x$look],
      lower = found$finalConfidenceIntervalLowerBounds[x$look], upper = found$finalConfidenceIntervalUpperBounds[x$look],
      repeated_interval = c(found$repeatedConfidenceIntervalLowerBounds[x$look], found$repeatedConfidenceIntervalUpperBounds[x$look])
    )
    list(x, expected, 1e-4, "rpact getAnalysisResults")
  }
)

for (kind in names(Filter(Negate(is.null), kinds))) {
  # A simulation is slow on both sides, so there are fewer.
  for (i in seq_len(if (kind == "survival_simulation") ceiling(each / 10) else each)) {
    # An input that the peer refuses is drawn again.
    for (attempt in 1:20) {
      case <- tryCatch(suppressWarnings(kinds[[kind]]()), error = function(error) error)
      if (!inherits(case, "error")) break
    }
    if (inherits(case, "error")) stop(case)
    tolerance <- if (is.list(case[[3]])) case[[3]] else lapply(case[[2]], function(value) case[[3]])
    package <- strsplit(case[[4]], " ")[[1]][1]
    cat(toJSON(list(
      id = paste0(kind, "-", i), kind = kind, input = case[[1]], expected = case[[2]], tolerance = tolerance,
      source = sub(" ", paste0(" ", packageVersion(package), ": "), case[[4]])
    ), auto_unbox = TRUE, null = "null", digits = 10), "\n", sep = "")
  }
}
