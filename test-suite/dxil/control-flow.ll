; prelude: shader

; case: a loop with two entrances
br i1 true, label %a, label %‹a¦b›
a:
br label %b  ; error: Flow.Reducible
b:
br i1 true, label %a, label %end
end:

; case: a loop without an exit
br label %loop
loop:
br i1 true, label %loop, label %‹end¦loop›  ; error: Flow.DeadLoop
end:
