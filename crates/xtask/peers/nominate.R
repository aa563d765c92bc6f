# The expected values of the acceptance test of `programme nominate`, by nnet and survival.
# Its argument is the folder of the shared patient data.
suppressMessages({library(nnet); library(survival)})
read <- function(name) read.csv(file.path(commandArgs(TRUE)[1], paste0(name, ".csv")))
contrasts <- function(d, treatment, confounders, mean_of) {
  given <- factor(d[[treatment]])
  x <- scale(model.matrix(reformulate(confounders), d)[, -1])
  p <- fitted(multinom(given ~ x, trace = FALSE, reltol = 1e-15, maxit = 5000))
  if (ncol(p) == 1) p <- cbind(1 - p, p)
  d$w <- 1 / p[cbind(seq_along(given), as.integer(given))]
  means <- sapply(split(d, given), mean_of)
  means[-1] - means[1]
}
show <- function(name, d, ...) {
  set.seed(1)
  draws <- sapply(1:1000, function(draw) contrasts(d[sample(nrow(d), replace = TRUE), ], ...))
  cat(name, "estimate", format(contrasts(d, ...), digits = 8), "se", format(apply(rbind(draws), 1, sd), digits = 4), "\n")
}
show("lalonde", read("lalonde"), "treat", c("age", "educ", "race", "married", "nodegree", "re74", "re75"),
     function(a) weighted.mean(a$re78, a$w))
nhefs <- read("nhefs")
show("nhefs weight", nhefs[!is.na(nhefs$wt82_71), ], "qsmk", c("sex", "race", "age", "factor(education)", "smokeintensity", "smokeyrs", "wt71"),
     function(a) weighted.mean(a$wt82_71, a$w))
show("nhefs death", nhefs, "exercise", c("sex", "race", "age", "factor(education)", "smokeintensity", "smokeyrs", "wt71"),
     function(a) weighted.mean(a$death, a$w))
rotterdam <- subset(read("rotterdam"), nodes > 0 & hormon + chemo < 2)
rotterdam$given <- with(rotterdam, hormon + 2 * chemo)
rotterdam$days <- with(rotterdam, ifelse(recur == 1, rtime, dtime))
rotterdam$status <- factor(with(rotterdam, ifelse(recur == 1, 1, 2 * death)), 0:2)
show("rotterdam", rotterdam, "given", c("age", "size", "grade", "nodes", "pgr", "er"),
     function(a) summary(survfit(Surv(days, status) ~ 1, a, weights = w, se.fit = FALSE), times = 1825)$pstate[, 2])
