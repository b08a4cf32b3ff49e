declare i32 @dx.op.threadId.i32(i32, i32)
declare i32 @dx.op.groupId.i32(i32, i32)
%varying = call i32 @dx.op.threadId.i32(i32 93, i32 0)
%uniform = call i32 @dx.op.groupId.i32(i32 94, i32 0)
