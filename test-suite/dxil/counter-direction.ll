; case: two counters
target triple = "dxil-pc-shadermodel6.6-library"
define void @move() {
  %from = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, i1 false)
  %to = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, i1 false)
  call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", float, 1, 0) %from, i8 -1)
  call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", float, 1, 0) %to, i8 1)
  ret void
}

; case: one counter, both ways
target triple = "dxil-pc-shadermodel6.6-library"
define void @move() {
  %queue = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, i1 false)
  call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", float, 1, 0) %queue, i8 -1)
  call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", float, 1, 0) %queue, i8 1)  ; error: Instr.OnlyOneAllocConsume
  ret void
}

; case: through a select and a call
target triple = "dxil-pc-shadermodel6.6-library"
define void @push(target("dx.RawBuffer", float, 1, 0) %any) {
  call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", float, 1, 0) %any, i8 1)
  ret void
}
define void @move(i1 %is_near) {
  %near = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, i1 false)
  %far = call target("dx.RawBuffer", float, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, i1 false)
  call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", float, 1, 0) %far, i8 -1)
  %queue = select i1 %is_near, target("dx.RawBuffer", float, 1, 0) %near, target("dx.RawBuffer", float, 1, 0) %far
  call void @push(target("dx.RawBuffer", float, 1, 0) %queue)  ; error: Instr.OnlyOneAllocConsume
  ret void
}
