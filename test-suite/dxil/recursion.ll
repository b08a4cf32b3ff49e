; prelude: shader

; case: a function that calls itself
define void @help() {
‹¦call void @help()›  ; error: Flow.NoRecursion
ret void
}
call void @help()
