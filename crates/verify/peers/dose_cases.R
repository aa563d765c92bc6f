# Random phase I cases, with the answers of BOIN, Keyboard, dfcrm and TITEgBOIN.
# BLRM and EffTox have no peer here, so their posteriors are weighted draws from the prior.
# Arguments: the seed, and the number of cases of each kind (an eighth as many of those two, and of
# the simulations). Prints JSON Lines.
suppressMessages({
  library(jsonlite)
  library(dfcrm)
})
arguments <- as.integer(commandArgs(trailingOnly = TRUE))
set.seed(arguments[1])

count <- 0
one <- function(x) unbox(if (length(x) == 0) NA else x[[1]])
pick <- function(values) values[sample.int(length(values), 1)]
quietly <- function(call) {
  capture.output(value <- suppressMessages(suppressWarnings(call)))
  value
}
emit <- function(kind, package, input, expected, tolerance) {
  count <<- count + 1
  if (!is.list(tolerance)) tolerance <- lapply(expected, function(value) one(tolerance))
  case <- list(
    id = one(sprintf("dose-%d-%04d", arguments[1], count)), kind = one(kind), input = input,
    expected = expected, tolerance = tolerance,
    source = one(paste(package, packageDescription(package)$Version))
  )
  cat(toJSON(case, digits = 10, na = "null"), "\n", sep = "")
}
any_target <- function() pick(c(0.15, 0.2, 0.25, 0.28, 0.3, 0.33, 0.35, 0.4))

boin_boundary <- function() {
  target <- any_target()
  input <- list(
    target = target, p_saf = target * pick(c(0.5, 0.6, 0.7)), p_tox = target * pick(c(1.3, 1.4, 1.45)),
    cutoff_eli = pick(c(0.85, 0.9, 0.95)), offset = pick(c(0.05, 0.1)), max_n = 24
  )
  own <- quietly(BOIN::get.boundary(target, 12, 2,
    p.saf = input$p_saf, p.tox = input$p_tox, cutoff.eli = input$cutoff_eli, extrasafe = TRUE, offset = input$offset
  ))
  rows <- unname(own$full_boundary_tab)
  emit("boin_boundary", "BOIN", lapply(input, one), list(
    lambda_e = one(own$lambda_e), lambda_d = one(own$lambda_d), escalate_le = rows[2, ],
    deescalate_ge = rows[3, ], eliminate_ge = rows[4, ], extrasafe_stop_ge = unname(own$stop_boundary[2, ])
  ), 1e-8)
}

keyboard_boundary <- function() {
  input <- list(
    target = any_target(), margin_l = pick(c(0.03, 0.05, 0.07)), margin_r = pick(c(0.03, 0.05)),
    cutoff_eli = pick(c(0.9, 0.95)), max_n = 24
  )
  own <- quietly(Keyboard::get.boundary.kb(input$target, 12, 2,
    marginL = input$margin_l, marginR = input$margin_r, cutoff.eli = input$cutoff_eli
  ))
  rows <- unname(own$full_boundary_tab)
  emit("keyboard_boundary", "Keyboard", lapply(input, one), list(
    escalate_le = rows[2, ], deescalate_ge = rows[3, ], eliminate_ge = rows[4, ]
  ), 0)
}

counts <- function(doses) {
  n <- 3 * sample(1:4, doses, TRUE) * (seq_len(doses) <= pick(seq_len(doses)))
  list(n = n, dlt = rbinom(doses, n, sort(runif(doses, 0, 0.6))))
}

boin_select_mtd <- function() {
  flags <- list(target = any_target(), bound_mtd = runif(1) < 0.4, extrasafe = runif(1) < 0.3)
  seen <- counts(pick(3:7))
  own <- quietly(BOIN::select.mtd(flags$target, seen$n, seen$dlt, extrasafe = flags$extrasafe, boundMTD = flags$bound_mtd))
  emit("boin_select_mtd", "BOIN", c(lapply(flags, one), seen), list(
    mtd = one(own$MTD[own$MTD != 99]), p_iso_2dp = suppressWarnings(as.numeric(as.character(own$p_est$phat)))
  ), 0.0051)
}

# A trial of two drugs that follows the peer's advice for some cohorts.
boin_comb <- function() {
  target <- pick(c(0.25, 0.3, 0.33))
  size <- c(pick(2:3), pick(3:5))
  truth <- plogis(runif(1, -4, -2) + outer(seq_len(size[1]) * runif(1, 0.3, 0.8), seq_len(size[2]) * runif(1, 0.3, 0.8), "+"))
  n <- dlt <- matrix(0, size[1], size[2])
  advice <- function() quietly(BOIN::next.comb(target, n, dlt, current)$next_dc)
  upcoming <- c(1, 1)
  for (cohort in seq_len(pick(2:16))) {
    if (anyNA(upcoming)) break
    current <- upcoming
    at <- matrix(current, 1)
    n[at] <- n[at] + 3
    dlt[at] <- dlt[at] + rbinom(1, 3, truth[at])
    upcoming <- advice()
  }
  input <- list(target = one(target), n = n, dlt = dlt)
  tied <- if (anyNA(upcoming)) one(NA) else unique(t(replicate(20, advice())))
  emit("boin_comb_next", "BOIN", c(input, list(current = current)), list(next_any_of = tied), 0)
  # The peer fails when the lowest pair is eliminated.
  if (anyNA(upcoming)) return()
  mtd <- as.vector(quietly(BOIN::select.mtd.comb(target, n, dlt))$MTD)
  emit("boin_comb_select", "BOIN", input, list(mtd = if (any(mtd == 99)) one(NA) else mtd), 0)
}

crm_posterior <- function() {
  input <- list(target = any_target(), model = pick(c("empiric", "logistic")), intercept = 3, prior_sd = pick(c(0.6, 0.8, 1.16, 1.5)))
  spacing <- list(halfwidth = pick(c(0.03, 0.05, 0.07)), n_doses = pick(4:8), prior_mtd = pick(1:4))
  skeleton <- getprior(spacing$halfwidth, input$target, spacing$prior_mtd, spacing$n_doses, input$model)
  emit("crm_skeleton", "dfcrm", lapply(c(input[1:3], spacing), one), list(skeleton = skeleton), 1e-8)
  seen <- counts(spacing$n_doses)
  dose <- rep(seq_along(seen$n), seen$n)
  dlt <- as.integer(sequence(seen$n) <= seen$dlt[dose])
  followup <- pmin(84, sample(1:200, length(dose), TRUE))
  answers <- function(own) {
    list(
      beta_mean = one(own$estimate), beta_var = one(own$post.var), p_tox_plugin = own$ptox,
      lower90 = own$ptoxL, upper90 = own$ptoxU, model_dose = one(own$mtd)
    )
  }
  fitted <- function(fit, ...) answers(fit(skeleton, input$target, dlt, dose, model = input$model, scale = input$prior_sd, ...))
  shared <- c(lapply(input, one), list(skeleton = skeleton))
  emit("crm_posterior", "dfcrm", c(shared, seen), fitted(crm), 0.001)
  pending <- list(window = one(84), dose = dose, dlt = dlt, followup = followup)
  emit("tite_crm_posterior", "dfcrm", c(shared, pending), fitted(titecrm, followup = followup, obswin = 84), 0.001)
}

tite_boin_next <- function() {
  target <- pick(c(0.2, 0.25, 0.3))
  current <- pick(1:4)
  n <- replace(3 * (1:4 < current), current, 3 * pick(1:4))
  dlt <- replace(numeric(4), current, rbinom(1, n[current], runif(1, 0, 0.5)))
  followup <- sample(1:89, pick(0:(n[current] - dlt[current])), TRUE)
  here <- function(value) replace(numeric(4), current, value)
  said <- capture.output(type = "message", invisible(capture.output(
    own <- TITEgBOIN::next_TITE_QuasiBOIN(target, n, here(length(followup)), dlt, here(sum(followup)), current, maxt = 90, print_d = TRUE)
  )))
  waits <- any(grepl("suspend", said))
  stops <- any(grepl("too toxic", said))
  input <- list(target = one(target), window = one(90), current = one(current), n = n, dlt = dlt, pending_followup_at_current = followup)
  emit("tite_boin_next", "TITEgBOIN", input, list(
    next_dose = one(if (waits) current else if (!stops) own$`Next dose level`), suspend = one(waits),
    eliminated = as.integer(1:4 >= current & (stops || any(grepl("elimination", names(own)))))
  ), 0)
}

weighted <- function(log_likelihood, draws) {
  weights <- exp(log_likelihood - max(log_likelihood))
  colSums(draws * weights) / sum(weights)
}

blrm_posterior <- function() {
  doses <- cumprod(c(1, runif(5, 1.3, 2.5)))
  sd <- c(runif(1, 1, 2.5), runif(1, 0.4, 1.2))
  cov <- outer(sd, sd) * (diag(2) + runif(1, -0.6, 0.6) * (1 - diag(2)))
  input <- list(doses = doses, ref_dose = one(pick(doses)), prior_mean = c(-1, 0), prior_cov = cov, target_interval = c(0.2, 0.35))
  seen <- counts(6)
  draws <- sweep(matrix(rnorm(4e6), ncol = 2) %*% chol(cov), 2, input$prior_mean, "+")
  odds <- draws[, 1] + outer(exp(draws[, 2]), log(doses / input$ref_dose))
  fit <- drop(plogis(odds, log.p = TRUE) %*% seen$dlt + plogis(-odds, log.p = TRUE) %*% (seen$n - seen$dlt))
  p <- plogis(odds)
  emit("blrm_posterior", "base", c(input, seen), list(
    mean_tox = weighted(fit, p), pr_target = weighted(fit, p > 0.2 & p < 0.35), pr_overdose = weighted(fit, p > 0.35)
  ), 0.01)
}

efftox_posterior <- function() {
  input <- list(doses = c(1, 2, 4, 7), prior_mean = c(-2, 1, 0, 1, 0, 0), prior_sd = c(2, 1.5, 2, 1.5, 0.3, 1))
  limits <- list(eff_hurdle = 0.4, tox_hurdle = 0.3, eff0 = 0.5, tox1 = 0.65, eff_star = 0.7, tox_star = 0.25)
  x <- log(input$doses) - mean(log(input$doses))
  draws <- matrix(rnorm(1.2e7, input$prior_mean, input$prior_sd), ncol = 6, byrow = TRUE)
  tox <- plogis(draws[, 1] + outer(draws[, 2], x))
  eff <- plogis(draws[, 3] + outer(draws[, 4], x) + outer(draws[, 5], x^2))
  dose <- rep(sort(sample(4, pick(2:10), TRUE)), each = 3)
  dlt <- runif(length(dose)) < 0.1 * dose
  response <- runif(length(dose)) < 0.15 * dose + 0.2 * dlt
  fit <- 0
  for (i in seq_along(dose)) {
    t <- tox[, dose[i]]
    e <- eff[, dose[i]]
    joined <- (-1)^(dlt[i] + response[i]) * t * (1 - t) * e * (1 - e) * tanh(draws[, 6] / 2)
    fit <- fit + log(abs(1 - dlt[i] - t) * abs(1 - response[i] - e) + joined)
  }
  outcomes <- paste0(dose, c("N", "E", "T", "B")[1 + response + 2 * dlt], collapse = " ")
  emit("efftox_posterior", "base", c(input, lapply(limits, one), list(outcomes = one(outcomes))), list(
    p_eff = weighted(fit, eff), p_tox = weighted(fit, tox),
    pr_acceptable_eff = weighted(fit, eff > 0.4), pr_acceptable_tox = weighted(fit, tox < 0.3)
  ), 0.01)
}

trials <- 10000
any_trial <- function() {
  list(target = any_target(), n_cohorts = pick(6:12), cohort_size = pick(2:4), start = pick(1:2), n_earlystop = pick(c(12, 100)))
}
rising <- function() round(sort(runif(pick(4:6), 0.02, 0.6)), 2)

# A share may be 4.5 of the peer's standard errors away.
emit_simulated <- function(kind, package, input, own) {
  shares <- function(percent) unname(percent) / 100
  reach <- function(p) 4.5 * sqrt(pmax(p, 0.002) * (1 - p) / trials)
  select <- shares(own$selpercent)
  none <- shares(own$percentstop)
  emit(
    kind, package, input, list(select = select, select_none = one(none), mean_n = unname(own$npatients)),
    list(select = reach(select), select_none = one(reach(none)), mean_n = one(0.02 * sum(own$npatients)))
  )
}

boin_oc <- function() {
  input <- c(any_trial(), extrasafe = runif(1) < 0.5, bound_mtd = runif(1) < 0.5)
  truth <- rising()
  own <- with(input, quietly(BOIN::get.oc(target, truth, n_cohorts, cohort_size, n_earlystop, start,
    extrasafe = extrasafe, boundMTD = bound_mtd, ntrial = trials, seed = pick(1:1e6)
  )))
  emit_simulated("boin_oc", "BOIN", c(lapply(input, one), list(p_true = truth)), own)
}

# The peer takes grades 0 and 1 together, and its target as a share of the top score.
gboin_oc <- function() {
  input <- any_trial()
  at_least <- outer(qlogis(rising()), c(1, 0, -1), function(dose, grade) plogis(dose + grade))
  grades <- cbind(1, at_least) - cbind(at_least, 0)
  own <- with(input, quietly(TITEgBOIN::get_oc_TITE_QuasiBOIN(target, t(grades),
    TITE = FALSE, ncohort = n_cohorts, cohortsize = cohort_size, maxt = NA, accrual = NA, maxpen = NA,
    alpha1 = NA, alpha2 = NA, n.earlystop = n_earlystop, startdose = start, ntrial = trials, seed = pick(1:1e6)
  )))
  input$target <- 1.5 * input$target
  emit_simulated("gboin_oc", "TITEgBOIN", c(lapply(input, one), list(grades = cbind(0, grades))), own)
}

for (kind in list(boin_boundary, keyboard_boundary, boin_select_mtd, boin_comb, crm_posterior, tite_boin_next)) {
  for (case in seq_len(arguments[2])) kind()
}
for (kind in list(blrm_posterior, efftox_posterior, boin_oc, gboin_oc)) {
  for (case in seq_len(ceiling(arguments[2] / 8))) kind()
}
