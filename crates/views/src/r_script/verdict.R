
if (is.null(checks)) stop("rpact and gsDesign can reproduce no part of this design.")
options(width = 160)
print(checks, row.names = FALSE, digits = 6)
if (!all(checks$agrees)) stop("Some figures disagree.")
cat("All", nrow(checks), "figures agree.\n")
