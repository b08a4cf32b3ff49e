// case: case type
fn f(a: u32) { switch a { case 1i, default {} } } // error: case-type

// case: mended
fn f(a: u32) { switch a { case 1u, default {} } }

// case: repeated case
fn f(a: u32) { switch a { case 1, 1, default {} } } // error: repeated-case

// case: mended
fn f(a: u32) { switch a { case 1, 2, default {} } }

// case: missing default
fn f(a: u32) { switch a { case 1 {} } } // error: missing-default

// case: mended
fn f(a: u32) { switch a { case 1, default {} } }

// case: repeated default
fn f(a: u32) { switch a { default {} default {} } } // error: repeated-default

// case: mended
fn f(a: u32) { switch a { case 1 {} default {} } }

// case: with a default
fn pick(mode: u32) { switch mode { case 0, 1 {} default {} } }

// case: without a default
fn pick(mode: u32) { switch mode { case 0, 1 {} } } // error: missing-default

// case: one case twice
fn pick(mode: u32) { switch mode { case 1, 2 - 1 {} default {} } } // error: repeated-case
