// case: missing return
fn f() -> i32 { } // error: missing-return

// case: mended
fn f() -> i32 { return 1; }

// case: endless loop
fn f() { loop { continue; } } // error: endless-loop

// case: mended
fn f() { loop { break; } }

// case: stray break
fn f() { break; } // error: stray-break

// case: mended
fn f() { return; }

// case: stray continue
fn f() { continue; } // error: stray-continue

// case: mended
fn f() { return; }

// case: misplaced break if
fn f() { loop { break if true; } } // error: misplaced-break-if

// case: mended
fn f() { loop { continuing { break if true; } } }

// case: break in continuing
fn f() { loop { continuing { break; } } } // error: break-in-continuing

// case: mended
fn f() { loop { continuing { break if true; } } }

// case: continue in continuing
fn f() { loop { break; continuing { continue; } } } // error: continue-in-continuing

// case: mended
fn f() { loop { break; continuing { } } }

// case: return in continuing
fn f() { loop { continuing { return; } } } // error: return-in-continuing

// case: mended
fn f() { loop { continuing { break if true; } } }

// case: continue skips declaration
fn f() { loop { continue; let a = true; continuing { break if a; } } } // error: continue-skips-declaration

// case: mended
fn f() { loop { let a = true; continue; continuing { break if a; } } }

// case: every path returns
fn sign_of(x: f32) -> i32 { if x < 0 { return -1; } return 1; }

// case: one path does not
fn sign_of(x: f32) -> i32 { if x < 0 { return -1; } } // error: missing-return

// case: a loop with no exit
fn spin() { loop {} } // error: endless-loop

// case: `continue` skips a declaration
fn walk(skip: bool) {
    loop {
        if skip { continue; } // error: continue-skips-declaration
        let is_done = true;
        continuing { break if is_done; }
    }
}
