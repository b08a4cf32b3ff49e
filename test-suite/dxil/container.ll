; prelude: shader

; case: another register in the input signature
; set: stage ps
; set: signatures !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}
; part: ISG1 at 28 ‹00¦01›
; error: Container.PartMatches

; case: a feature that the flags do not have
; part: SFI0 at 0 ‹00¦01›
; error: Container.PartMatches

; case: another version of the runtime data
; prelude: library
; part: RDAT at 0 ‹10¦11›
; error: Container.PartMatches

; case: no pipeline state
; part: PSV0 ‹kept¦removed›
; error: Container.PartMissing

; case: two hashes
; part: HASH ‹kept¦repeated›
; error: Container.PartRepeated

; case: a part that DXIL does not have
; part: ‹PRIV¦NOTE› is 00000000
; error: Container.PartInvalid

; case: another thread group in the pipeline state
; part: PSV0 at 40 ‹08¦04›
; error: Container.ContentMatches

; case: more resources than the pipeline state holds
; part: PSV0 at 56 ‹00¦09›
; error: Container.ContentInvalid

; case: a string that nothing uses
; part: PSV0 at 70 ‹00¦41›
; error: Container.UnusedItemInTable

; case: another shader model in the header
; part: DXIL at 0 ‹65¦64›
; error: Sm.ProgramVersion

; case: no part for an empty signature
; part: ISG1 ‹kept¦removed›
; error: Container.PartMissing
