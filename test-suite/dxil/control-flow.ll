; prelude: compute

; case: a loop with one entrance and an exit
  br label %top
top:
  br i1 true, label %top, label %done
done:

; case: a loop with two entrances
  br i1 true, label %left, label %right
left:
  br label %right
right:
  br i1 true, label %left, label %done  ; error: Flow.Reducible
done:

; case: a loop with no exit
  br label %top
top:
  br label %top  ; error: Flow.DeadLoop
done:
