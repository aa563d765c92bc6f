# Reproduces an Equipoise design with independent software, and compares the figures.
# Run it with `Rscript design.R`. It fails if any figure disagrees.
# Times are in months, alpha is one-sided, and positive z means benefit.

checks <- NULL
check <- function(what, equipoise, peer, tolerance) {
  if (length(equipoise) > 1) what <- paste(what, seq_along(equipoise))
  row <- data.frame(what, equipoise, peer = as.vector(peer), tolerance)
  row <- row[!is.na(row$equipoise), ]
  row$agrees <- !is.na(row$peer) & abs(row$equipoise - row$peer) <= row$tolerance
  checks <<- rbind(checks, row)
}
not_checked <- function(what) cat("Not checked here:", what, "\n")
