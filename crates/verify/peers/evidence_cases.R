# Random meta-analyses, with the posterior of the normal-normal model by bayesmeta.
# Usage: Rscript evidence_cases.R CASES SEED > cases.jsonl
arguments <- as.integer(commandArgs(TRUE))
set.seed(arguments[2])
for (case in seq_len(arguments[1])) {
  trials <- sample(2:9, 1)
  se <- round(runif(trials, 0.06, 0.3), 3)
  input <- list(
    y = round(rnorm(trials, runif(1, -0.5, 0.1), sqrt(se^2 + runif(1, 0, 0.25)^2)), 3), se = se,
    mu_sd = sample(c(1, 2, 4), 1), tau_scale = sample(c(0.25, 0.5, 1), 1)
  )
  fit <- bayesmeta::bayesmeta(
    input$y, input$se,
    mu.prior = c(0, input$mu_sd), tau.prior = function(tau) bayesmeta::dhalfnormal(tau, input$tau_scale),
    interval.type = "central", delta = 1e-4, epsilon = 1e-6
  )
  own <- fit$summary
  expected <- list(
    mu_mean = own["mean", "mu"], mu_sd = own["sd", "mu"], tau_median = own["median", "tau"],
    new_q025 = own["95% lower", "theta"], new_median = own["median", "theta"], new_q975 = own["95% upper", "theta"]
  )
  cat(jsonlite::toJSON(list(
    id = paste0("meta_normal-", case), kind = "meta_normal", input = input, expected = expected,
    tolerance = lapply(expected, function(value) 0.001), source = paste("bayesmeta", packageVersion("bayesmeta"))
  ), auto_unbox = TRUE, digits = 8), "\n", sep = "")
}
