// case: with a default
fn pick(mode: u32) { switch mode { case 0, 1 {} default {} } }

// case: without a default
fn pick(mode: u32) { switch mode { case 0, 1 {} } } // error: switch

// case: one case twice
fn pick(mode: u32) { switch mode { case 1, 2 - 1 {} default {} } } // error: switch
