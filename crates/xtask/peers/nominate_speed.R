# The seconds for one resample of a nomination: a multinomial model, and weighted risks.
suppressMessages({library(nnet); library(survival)})
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
resample <- function() {
  r <- d[sample(nrow(d), replace = TRUE), ]
  p <- fitted(multinom(TREATMENT ~ AGE + BMI + HX_HTN + HX_DM2 + HX_CKD, r, trace = FALSE))
  r$w <- 1 / p[cbind(seq_len(nrow(r)), as.integer(r$TREATMENT))]
  list(summary(survfit(Surv(DAYS, STATUS) ~ TREATMENT, r, weights = w, se.fit = FALSE), times = 365),
       rowsum(r$w * r$SERIOUS, r$TREATMENT) / rowsum(r$w, r$TREATMENT))
}
cat(sprintf('{"seconds": %f}', system.time(replicate(20, resample()))[["elapsed"]] / 20))
