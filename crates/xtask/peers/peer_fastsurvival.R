# The job of jobs/speed.toml in FastSurvival. Usage: Rscript peer_fastsurvival.R [trials=10000] [repeats=3].
# Prints one JSON object. seconds = median user CPU of generating, analysing and summarising.
suppressMessages({
  library(FastSurvival)
  library(jsonlite)
})
arguments <- as.integer(commandArgs(TRUE))
trials <- if (length(arguments) > 0) arguments[1] else 10000L
repeats <- if (length(arguments) > 1) arguments[2] else 3L
hazard <- log(2) / 14
bounds <- c(2.962588, 2.359018, 2.014084)

job <- function() {
  patients <- simdata_fast(
    nsim = trials, n = c(300, 300), a.time = c(0, 3, 6), a.rate = c(10, 20, 35),
    e.hazard = list(c(hazard, hazard), c(hazard, 0.65 * hazard)), e.time = c(0, 4, Inf),
    d.hazard = -log(0.95) / 12, seed = 1
  )
  looks <- analysis_fast(patients, control = 1, event.looks = c(210, 315, 420), side = 1)
  mean(colSums(matrix(looks$logrank.z[order(looks$sim, looks$look)], nrow = 3) <= -bounds) > 0)
}
seconds <- numeric(repeats)
for (i in seq_len(repeats)) seconds[i] <- system.time(power <- job())[["user.self"]]
cat(toJSON(list(
  peer = "FastSurvival", version = as.character(packageVersion("FastSurvival")),
  seconds = median(seconds), power = power, trials = trials
), auto_unbox = TRUE, digits = 8), "\n")
