// A library with an entry point of each compute and graphics stage, and with what differs between validators.

struct Vertex { float4 position : SV_Position; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
struct Payload { uint first; };

groupshared Payload payload;
RWBuffer<uint> counts;
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
Texture2D image;
SamplerState filter;

export void wait() { GroupMemoryBarrierWithGroupSync(); }

Patch patch() { return (Patch)1; }

[shader("vertex")] Vertex vertex(uint view : SV_ViewID) { return (Vertex)view; }

[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("patch")]
Vertex hull(InputPatch<Vertex, 4> points) { return points[1]; }

[shader("domain")] [domain("tri")] Vertex domain(Patch factors, const OutputPatch<Vertex, 3> points) { return points[2]; }

[shader("geometry")] [maxvertexcount(5)]
void geometry(line Vertex ends[2], inout PointStream<Vertex> stream) { stream.Append(ends[1]); }

[shader("pixel")] float pixel(sample float2 at : UV) : SV_Depth {
    feedback.WriteSamplerFeedback(image, filter, at);
    return at.x;
}

[shader("compute")] [numthreads(4, 2, 1)] void compute() { counts[0] = 1; }

[shader("amplification")] [numthreads(2, 1, 1)] void amplification() {
    payload.first = 1;
    DispatchMesh(1, 1, 1, payload);
}

[shader("mesh")] [outputtopology("line")] [numthreads(2, 1, 1)]
void mesh(in payload Payload given, out vertices Vertex points[2], out indices uint2 lines[1]) {
    SetMeshOutputCounts(2, 1);
    points[0] = (Vertex)given.first;
    lines[0] = uint2(0, 1);
}
