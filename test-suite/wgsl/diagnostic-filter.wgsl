// case: filter arguments
diagnostic(off); // error: filter-arguments

// case: mended
diagnostic(off, derivative_uniformity);

// case: filter severity
diagnostic(warn, derivative_uniformity); // error: filter-severity

// case: mended
diagnostic(warning, derivative_uniformity);

// case: filter conflict
diagnostic(off, derivative_uniformity);
diagnostic(info, derivative_uniformity);
// error: filter-conflict

// case: mended
diagnostic(off, derivative_uniformity);
diagnostic(off, derivative_uniformity);

// case: filters that agree
diagnostic(off, derivative_uniformity);
diagnostic(off, derivative_uniformity);

// case: filters that disagree
diagnostic(off, derivative_uniformity);
diagnostic(error, derivative_uniformity); // error: filter-conflict
