// case: another tool's rule
diagnostic(off, linter.naming);

// case: a misspelt rule
diagnostic(off, derivative_uniformty); // warning: unknown-diagnostic
