# R's answers to the patient-level cases. Each function takes the rows and the case's options.
# Needs survival, MASS, sandwich, geepack, cmprsk, mmrm, emmeans, numDeriv, jsonlite, clubSandwich,
# ratesci, beeca and PSweight. Every fit is converged tightly, so that the tolerances can be too.
tight <- glm.control(epsilon = 1e-14, maxit = 200)
arms <- c("control", "treated")
named <- function(values, ...) setNames(as.list(unname(values)), paste0(...))
limits <- function(key, values) named(values, key, c("_lower", "_upper"))
model <- function(d, left = "Y ~ A", more = NULL) as.formula(paste(c(left, attr(d, "covariates"), more), collapse = " + "))
columns <- function(d) model.matrix(model(d, "~ A"), d)[, -1, drop = FALSE]
labels_of <- function(names) sub("^A$", "arm", sub("_is_", "=", names))
score_interval <- function(d, by, contrast, ...) {
  x <- tapply(d$Y, list(by, d$A), sum)
  n <- table(by, d$A)
  ratesci::scoreci(x[, 2], n[, 2], x[, 1], n[, 1],
    contrast = contrast, stratified = nrow(n) > 1, weighting = "MH",
    skew = FALSE, bcf = TRUE, or_bias = FALSE, precis = 12, warn = FALSE, ...
  )
}
score_limits <- function(key, result) limits(key, result$estimates[1, c("lower", "upper")])

peers <- list(
  logistic_standardised = function(d, options) {
    d$A <- factor(d$A)
    fit <- glm(model(d), binomial, d, control = tight)
    effect <- function(...) beeca::get_marginal_effect(fit, trt = "A", reference = "0", ...)
    se <- function(...) c(effect(...)$marginal_se)
    ye <- effect(method = "Ye", contrast = "diff")
    keys <- labels_of(sub("^A1$", "A", names(coef(fit))))
    c(
      named(coef(fit), "coef.", keys), named(sqrt(diag(vcov(fit))), "se.", keys),
      named(ye$counterfactual.means, arms, ".risk"), difference_se_ye = unname(se(method = "Ye", contrast = "diff")),
      difference_se_delta_hc0 = unname(se(method = "Ge", type = "HC0", contrast = "diff")),
      difference_se_delta_model = unname(se(method = "Ge", type = "model-based", contrast = "diff")),
      unlist(lapply(c("rr", "or"), function(ratio) {
        logged <- effect(method = "Ye", contrast = paste0("log", ratio))
        named(c(logged$marginal_est, logged$marginal_se), "marginal_log_", ratio, c("", "_se"))
      })),
      source = "beeca"
    )
  },
  two_proportions = function(d, options) {
    one <- rep(1, nrow(d))
    difference <- score_interval(d, one, "RD", theta0 = options$null)
    x <- tapply(d$Y, d$A, sum)
    n <- c(table(d$A))
    newcombe <- ratesci::moverci(x[2], n[2], x[1], n[1], type = "wilson")
    c(
      score_limits("mn_rd", difference), score_limits("mn_rr", score_interval(d, one, "RR")),
      score_limits("mn_or", score_interval(d, one, "OR")), score_limits("newcombe", newcombe),
      mn_z = unname(difference$pval[1, "scorenull"]), fisher_p = fisher.test(d$A, d$Y)$p.value,
      pearson_chisq = unname(chisq.test(d$A, d$Y, correct = FALSE)$statistic), source = "ratesci"
    )
  },
  cmh = function(d, options) {
    test <- mantelhaen.test(d$A, d$Y, d$S, correct = FALSE)
    difference <- score_interval(d, d$S, "RD", theta0 = options$null)
    c(
      named(c(test$statistic, test$p.value, test$estimate), c("chisq", "p", "mh_or")),
      if (all(is.finite(test$conf.int))) limits("mh_or", test$conf.int),
      score_limits("stratified_mn", difference), score_limits("mh_rr", score_interval(d, d$S, "RR")),
      mh_rd = unname(difference$estimates[1, "est"]), mn_z = unname(difference$pval[1, "scorenull"]),
      source = "ratesci"
    )
  },
  ancova = function(d, options) {
    fit <- lm(model(d), d)
    means <- summary(emmeans::emmeans(fit, "A", cov.keep = "A", data = d))
    robust <- sapply(c("HC0", "HC1", "HC3"), function(type) sqrt(sandwich::vcovHC(fit, type)[2, 2]))
    c(
      named(coef(summary(fit))[2, -3], "difference", c("", "_se", "_p")), limits("difference", confint(fit)[2, ]),
      df = fit$df.residual, sigma = sigma(fit), named(robust, "se_hc", c(0, 1, 3)),
      named(means$emmean, arms, ".lsmean"), named(means$SE, arms, ".lsmean_se"), source = "emmeans"
    )
  },
  mmrm = function(d, options) {
    varying <- attr(d, "covariates")[sub("_is_", "", attr(d, "covariates")) %in% options$by_visit]
    formula <- model(d, "Y ~ A * V", c(sprintf("%s:V", varying), "us(V | ID)"))
    fit <- function(...) {
      mmrm::mmrm(formula, d, optimizer = "BFGS", optimizer_control = list(reltol = 1e-16, maxit = 5000), ...)
    }
    plain <- fit()
    adjusted <- fit(method = "Kenward-Roger", vcov = "Kenward-Roger-Linear")
    means <- summary(emmeans::emmeans(plain, ~ A | V, cov.keep = "A", data = d))
    visits <- lapply(levels(d$V), function(visit) {
      contrast <- as.numeric(names(coef(plain)) %in% c("A", paste0("A:V", visit)))
      values <- c(unlist(mmrm::df_1d(plain, contrast)[c("est", "se", "df")]), mmrm::df_1d(adjusted, contrast)$se)
      c(
        named(values, visit, c(".difference", ".difference_se", ".df", ".difference_se_kenward_roger_linear")),
        named(means$emmean[means$V == visit], arms, ".lsmean@", visit),
        named(means$SE[means$V == visit], arms, ".lsmean_se@", visit)
      )
    })
    lower <- which(lower.tri(plain$cov, diag = TRUE), arr.ind = TRUE)
    c(
      unlist(visits), named(plain$cov[lower], "cov.", lower[, 1], ".", lower[, 2]),
      reml_deviance = deviance(plain), subjects = nlevels(d$ID), source = "mmrm"
    )
  },
  negative_binomial = function(d, options) {
    formula <- model(d, more = "offset(off)")
    fit <- MASS::glm.nb(formula, d, control = glm.control(epsilon = 1e-13, maxit = 200))
    poisson <- glm(formula, poisson, d, control = tight)
    x <- cbind(1, d$A, scale(columns(d)[, -1]))
    loglik <- function(p) sum(dnbinom(d$Y, exp(p[1]), mu = fitted(fit) * exp(x %*% p[-1] - rowSums(x)), log = TRUE))
    hessian <- numDeriv::hessian(function(p) loglik(p + c(log(fit$theta) - 1, numeric(ncol(x)))), rep(1, ncol(x) + 1))
    c(
      named(coef(summary(fit))[2, 1:2], "log_rate_ratio", c("", "_se")), theta = fit$theta, loglik = c(logLik(fit)),
      log_rate_ratio_se_observed_information = sqrt(solve(-hessian)[3, 3]), poisson_log_rate_ratio = coef(poisson)[[2]],
      poisson_se_hc0 = sqrt(sandwich::vcovHC(poisson, "HC0")[2, 2]), source = "MASS"
    )
  },
  cluster_robust_ols = function(d, options) {
    fit <- lm(model(d), d)
    test <- clubSandwich::coef_test(fit, vcov = "CR2", cluster = d$CL, coefs = "A")
    left_out <- sapply(unique(d$CL), function(cluster) coef(lm(model(d), d[d$CL != cluster, ]))[[2]])
    clusters <- length(left_out)
    robust <- function(...) sqrt(sandwich::vcovCL(fit, d$CL, ...)[2, 2])
    list(
      clusters = clusters, difference = coef(fit)[[2]], se_ignoring_clusters = sqrt(vcov(fit)[2, 2]),
      se_cr0 = robust(type = "HC0", cadjust = FALSE), se_cr1_stata = robust(type = "HC1"),
      se_cr2 = test$SE, df_cr2 = test$df_Satt, p_cr2 = test$p_Satt,
      se_jackknife = sd(left_out) * (clusters - 1) / sqrt(clusters), source = "clubSandwich"
    )
  },
  gee = function(d, options) {
    formula <- model(d, more = "offset(off)")
    d <- d[order(d$CL), ]
    fit <- do.call(geepack::geeglm, list(formula, options$family, d,
      id = d$CL, corstr = options$correlation, control = geepack::geese.control(epsilon = 1e-12, maxit = 200)
    ))
    effect <- c(binomial = "log_or", poisson = "log_rate_ratio", gaussian = "difference")[[options$family]]
    # Mancl and DeRouen's variance as their paper writes it, with whole matrices for each cluster.
    alpha <- c(fit$geese$alpha, 0)[[1]]
    parts <- lapply(split(seq_len(nrow(d)), d$CL), function(rows) {
      variance <- fit$family$variance(c(fitted(fit))[rows])
      slopes <- variance * model.matrix(formula, d)[rows, , drop = FALSE]
      working <- sqrt(outer(variance, variance)) * (alpha + diag(1 - alpha, length(rows)))
      list(slopes = slopes, weights = t(solve(working, slopes)), residuals = (d$Y - c(fitted(fit)))[rows])
    })
    bread <- solve(Reduce(`+`, lapply(parts, function(part) part$weights %*% part$slopes)))
    terms <- sapply(parts, function(part) {
      influence <- bread %*% part$weights
      (influence %*% solve(diag(ncol(influence)) - part$slopes %*% influence, part$residuals))[2]
    })
    c(
      named(c(coef(fit)[2], sqrt(vcov(fit)[2, 2])), effect, c("", "_se")), scale = fit$geese$gamma[[1]],
      alpha = unname(fit$geese$alpha), se_mancl_derouen = sqrt(sum(terms^2)), source = "geepack"
    )
  },
  iptw_aipw = function(d, options) {
    score <- fitted(glm(model(d, "A ~ 1"), binomial, d, control = tight))
    d$w <- ifelse(d$A == 1, 1 / score, 1 / (1 - score))
    weighted <- lm(Y ~ A, d, weights = w)
    predicted <- sapply(0:1, function(arm) {
      predict(glm(model(d, "Y ~ 1"), options$family, d[d$A == arm, ], control = tight), d, type = "response")
    })
    terms <- predicted[, 2] - predicted[, 1] + (2 * d$A - 1) * d$w * (d$Y - predicted[cbind(seq_along(score), d$A + 1)])
    # PSweight differentiates numerically, which needs columns of ordinary size.
    x <- scale(columns(d)[, -1, drop = FALSE])
    scaled <- data.frame(A = d$A, Y = d$Y, x = unname(x))
    right <- paste(names(scaled)[-(1:2)], collapse = " + ")
    estimate <- function(...) {
      fit <- PSweight::PSweight(as.formula(paste("A ~", right)), yname = "Y", data = scaled, ...)
      c(diff(fit$muhat), sqrt(sum(fit$covmu * c(1, -1, -1, 1))))
    }
    augmented <- estimate(weight = "IPW", augmentation = TRUE, out.formula = as.formula(paste("Y ~", right)), family = options$family)
    deviation <- sqrt((apply(x[d$A == 0, , drop = FALSE], 2, var) + apply(x[d$A == 1, , drop = FALSE], 2, var)) / 2)
    balance <- function(key, w) named(as.matrix(coef(lm(x ~ d$A, weights = w)))[2, ] / deviation, key, labels_of(colnames(x)))
    c(
      named(range(score), c("ps_min", "ps_max")), named(tapply(d$w, d$A, function(w) sum(w)^2 / sum(w^2)), arms, ".ess"),
      named(cumsum(coef(weighted)), arms, ".iptw_mean"), iptw_se_weights_fixed = sqrt(sandwich::vcovHC(weighted, "HC0")[2, 2]),
      named(estimate(weight = "IPW"), "iptw_", c("ate", "se_m_estimation")),
      named(estimate(weight = "overlap"), "overlap_", c("ato", "se_m_estimation")),
      gcomp_ate = mean(predicted[, 2] - predicted[, 1]), aipw_ate = mean(terms), aipw_se_influence = sd(terms) / sqrt(nrow(d)),
      named(augmented, "aipw_normalised_", c("ate", "se_m_estimation")),
      balance("smd_before.", NULL), balance("smd_after.", d$w), source = "PSweight"
    )
  },
  competing_risks = function(d, options) {
    curves <- cmprsk::cuminc(d$T, d$E, d$A)
    at <- cmprsk::timepoints(curves, options$times)
    by_arm <- lapply(0:1, function(arm) {
      jackknife <- summary(survival::survfit(survival::Surv(T, factor(E, 0:2)) ~ 1, d[d$A == arm, ]), times = options$times)
      values <- c(at$est[arm + 1, ], sqrt(at$var[arm + 1, ]), jackknife$std.err[, 2])
      named(values, arms[arm + 1], rep(c(".cif@", ".se_aalen@", ".se_infinitesimal_jackknife@"), each = length(options$times)), options$times)
    })
    x <- columns(d)
    spread <- apply(x, 2, sd)
    fit <- cmprsk::crr(d$T, d$E, scale(x), gtol = 1e-12, maxiter = 100)
    others <- labels_of(colnames(x))[-1]
    c(
      unlist(by_arm), named(curves$Tests[1, 1:2], "gray_", c("chisq", "p")),
      named(fit$coef / spread, c("fine_gray_log_shr", sprintf("coef.%s", others))),
      named(sqrt(diag(fit$var)) / spread, c("fine_gray_se", sprintf("se.%s", others))), source = "cmprsk"
    )
  }
)

# The rows of a case, under the names that the peers' calls use.
prepare <- function(input, folder) {
  roles <- input$roles
  d <- read.csv(file.path(folder, input$data), na.strings = c("", "NA"))
  used <- unlist(roles[!grepl("_value|_order|control|treated", names(roles))])
  d <- na.omit(d[d[[roles$arm]] %in% c(roles$control, roles$treated), unique(used)])
  role <- function(name) if (!is.null(roles[[name]])) d[[roles[[name]]]]
  d$A <- as.numeric(role("arm") == roles$treated)
  d$Y <- if (is.null(roles$outcome_value)) role("outcome") else as.numeric(role("outcome") == roles$outcome_value)
  d$off <- if (is.null(roles$exposure)) 0 else log(role("exposure"))
  d$T <- role("time")
  if (!is.null(d[["T"]])) d$E <- (role("event") %in% roles$event_value) + 2 * (role("event") %in% roles$competing_value)
  if (!is.null(roles$strata)) d$S <- interaction(d[roles$strata], drop = TRUE)
  if (!is.null(roles$cluster)) d$CL <- as.integer(factor(role("cluster")))
  if (!is.null(roles$subject)) d[c("ID", "V")] <- list(factor(role("subject")), factor(role("visit"), roles$visit_order))
  factors <- sprintf("%s_is_", roles$categorical)
  d[factors] <- lapply(d[roles$categorical], factor)
  structure(d, covariates = c(roles$numeric, factors))
}

write_case <- function(id, kind, input, folder) {
  d <- prepare(input, folder)
  answer <- suppressMessages(suppressWarnings(peers[[kind]](d, input$options)))
  expected <- c(rows_used = nrow(d), answer[names(answer) != "source"])
  # mmrm's optimisers stop short of the others' precision.
  tolerance <- lapply(expected, function(value) {
    if (kind == "mmrm") signif(1e-5 * max(abs(value), 1), 3) else signif(max(1e-6 * abs(value), 1e-12), 3)
  })
  lists <- intersect(names(input$roles), c("numeric", "categorical", "strata", "event_value", "competing_value"))
  input$roles[lists] <- lapply(input$roles[lists], I)
  input$filter <- setNames(list(), character())
  if (length(input$options) == 0) input$options <- input$filter
  source <- paste0(R.version$version.string, "; ", answer$source, " ", packageVersion(answer$source), ": regression_peers.R")
  case <- list(id = id, kind = kind, input = input, expected = expected, tolerance = tolerance, source = source)
  cat(jsonlite::toJSON(case, auto_unbox = TRUE, na = "null", digits = I(12)), "\n", sep = "")
}
