// case: filters that agree
diagnostic(off, derivative_uniformity);
diagnostic(off, derivative_uniformity);

// case: filters that disagree
diagnostic(off, derivative_uniformity);
diagnostic(error, derivative_uniformity); // error: diagnostic-filter
