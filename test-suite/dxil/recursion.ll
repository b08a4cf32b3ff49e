; prelude: compute

; case: no call
%sum = add i32 1, 2

; case: a call of itself
call void @main()  ; error: Flow.NoRecursion
