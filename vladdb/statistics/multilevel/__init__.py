"""Logistic regression with nested random intercepts, by the Laplace approximation or by MCMC."""
