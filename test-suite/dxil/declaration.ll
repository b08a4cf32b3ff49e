; prelude: shader

; case: an operation that is never called
declare float @dx.op.unary.f32(i32, float)  ; error: Decl.UsedExternalFunction
‹%x = call float @dx.op.unary.f32(i32 6, float 1.0)¦›

; case: a helper without a body
‹define void @help() { ret void }¦declare void @help()›  ; error: Decl.DxilFnExtern
call void @help()

; case: a struct with a reserved name
%‹¦dx.›Light = type { i32 }
%x = alloca %‹¦dx.›Light
; error: Decl.DxilNsReserved

; case: an external variable
@g = ‹internal¦weak› global i32 0  ; error: Decl.NotUsedExternal
%x = load i32, i32* @g

; case: a variable that is never used
@g = internal global i32 0  ; error: Decl.UsedInternal
‹%x = load i32, i32* @g¦›

; case: an unknown treatment of denormals
define void @help() "fp32-denorm-mode"="‹ftz¦some›" { ret void }  ; error: Decl.FnAttribute

; case: an entry point with a parameter
; set: parameters ‹¦i32›
; error: Flow.FunctionCall

; case: an operation as a value
declare float @dx.op.unary.f32(i32, float)
%x = call float @dx.op.unary.f32(i32 6, float 1.0)
‹¦%y = icmp eq float (i32, float)* @dx.op.unary.f32, null›  ; error: Decl.FnIsCalled

; case: a struct as a parameter
define void @help(‹float¦%Block›* %p) { ret void }  ; error: Decl.FnFlattenParam

; case: a sampler as a parameter
; prelude: library
%struct.SamplerState = type { i32 }
define void @help(‹%Block¦%struct.SamplerState›* %p) { ret void }  ; error: Decl.ResourceInFnSig

; case: a ray query as a parameter
; prelude: library
%"class.RayQuery<0>" = type { i32 }
define void @help(‹%Block¦%"class.RayQuery<0>"›* %p) { ret void }  ; error: Decl.RayQueryInFnSig

; case: an entry point without a body
; set: entry start
‹define void @start() { ret void }¦declare void @start()›  ; error: Decl.UsedExternalFunction, Decl.DxilFnExtern, Meta.EntryFunction

; case: an attribute that DXIL does not have
define void @help() ‹section ¦›"other" { ret void }  ; error: Decl.FnAttribute

; case: a hit object as a parameter
; prelude: library
define void @help(‹%Block¦%dx.types.HitObject›* %p) { ret void }  ; error: Decl.ResourceInFnSig

; case: a function that takes 64 bits needs no flag
define void @help(i64 %a) { ret void }
call void @help(i64 1)

; case: a node's record in a variable
; prelude: library
%x = alloca %dx.types.‹Handle¦NodeRecordHandle›  ; error: Decl.DxilNsReserved
