// case: every path returns
fn sign_of(x: f32) -> i32 { if x < 0 { return -1; } return 1; }

// case: one path does not
fn sign_of(x: f32) -> i32 { if x < 0 { return -1; } } // error: control-flow

// case: a loop with no exit
fn spin() { loop {} } // error: control-flow

// case: `continue` skips a declaration
fn walk(skip: bool) {
    loop {
        if skip { continue; } // error: control-flow
        let is_done = true;
        continuing { break if is_done; }
    }
}
