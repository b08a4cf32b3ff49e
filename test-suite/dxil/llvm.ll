; prelude: shader

; case: a value from one of two paths
br i1 true, label %a, label %b
a:
%x = add i32 1, 2
br label %end
b:
br label %end
end:
%y = ‹phi i32 [%x, %a], [0, %b]¦add i32 %x, 1›  ; error: llvm-dominance

; case: a use before the definition
%y = add i32 ‹1¦%x›, 1  ; error: llvm-dominance
%x = add i32 1, 2

; case: a phi with its blocks swapped
br i1 true, label %a, label %b
a:
%x = add i32 1, 2
br label %end
b:
br label %end
end:
%y = phi i32 [%x, %‹a¦b›], [0, %‹b¦a›]  ; error: llvm-dominance

; case: a sum of itself
%x = add i32 ‹1¦%x›, 1  ; error: llvm-self-reference

; case: a branch back to the start
br label %loop
loop:
br i1 true, label %‹loop¦0›, label %end  ; error: llvm-entry-block
end:

; case: a phi after a sum
br i1 true, label %a, label %b
a:
%x = add i32 1, 2
br label %end
b:
br label %end
end:
‹¦%z = add i32 1, 2›
%y = phi i32 [%x, %a], [0, %b]  ; error: llvm-phi-position

; case: a phi that forgets a path
br i1 true, label %a, label %b
a:
%x = add i32 1, 2
br label %end
b:
br label %end
end:
%y = phi i32 [%x, %a]‹, [0, %b]¦›  ; error: llvm-phi-entries

; case: the bits that two floats share
%x = ‹fadd¦and› float 1.0, 2.0  ; error: llvm-operand-type

; case: a float stored as an integer
%v = alloca i32
store ‹i32 1¦float 1.0›, i32* %v  ; error: llvm-operand-type

; case: an extension to fewer bits
%x = ‹trunc¦zext› i32 1 to i1  ; error: llvm-cast

; case: a float for an integer
define void @help(i32 %n) { ret void }
call void (i32) @help(‹i32 1¦float 1.0›)  ; error: llvm-call

; case: a tail call with other parameters
define void @help(i32 %n) { ret void }
‹tail¦musttail› call void @help(i32 1)  ; error: llvm-tail-call

; case: nothing for an integer
define i32 @help() { ret ‹i32 0¦void› }  ; error: llvm-return

; case: one case twice
switch i32 0, label %end [i32 1, label %end i32 ‹2¦1›, label %end]  ; error: llvm-switch
end:

; case: a load that releases
%v = alloca i32
%x = load atomic i32, i32* %v ‹acquire¦release›, align 4  ; error: llvm-atomic-ordering

; case: a common variable that is not zero
@g = common global i32 ‹0¦1›  ; error: llvm-linkage

; case: an alias of what is only declared
@g = ‹global i32 0¦external global i32›
@other = alias i32* @g  ; error: llvm-alias

; case: an intrinsic with a body
define void @‹¦llvm.›help() { ret void }  ; error: llvm-intrinsic

; case: a float that is never null
define void @help(float‹*¦› nonnull %p) { ret void }  ; error: llvm-attribute-place

; case: reading nothing and only reading
define void @help() readnone ‹nounwind¦readonly› { ret void }  ; error: llvm-attribute-conflict

; case: a range without an end
%v = alloca i32
%x = load i32, i32* %v, !range !{i32 0‹, i32 4¦›}  ; error: llvm-attachment

; case: a number for a compiler
!llvm.ident = !{!{‹!"mine"¦i32 1›}}
; error: llvm-named-metadata

; case: a flag that appends a number
!llvm.module.flags = !{!{i32 5, !"mine", ‹!{i32 1}¦i32 1›}}
; error: llvm-named-metadata

; case: an intrinsic under the name of another type
; prelude: library
declare float @llvm.fabs.‹f32¦f64›(float)  ; error: llvm-intrinsic
%x = call float @llvm.fabs.‹f32¦f64›(float 1.0)

; case: a lifetime of no fixed size
; prelude: library
declare void @llvm.lifetime.end(i64, i8*)
%v = alloca i32
%p = bitcast i32* %v to i8*
call void @llvm.lifetime.end(i64 ‹4¦undef›, i8* %p)  ; error: llvm-intrinsic

; case: a jump table for a function whose address matters
define void @help() ‹unnamed_addr ¦›jumptable { ret void }  ; error: llvm-attribute-place
