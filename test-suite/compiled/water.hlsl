// The source of the .dxil files here, which README.md lists.

#define WHOLE "CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 2), UAV(u0, numDescriptors = 2)), StaticSampler(s0)"
#define BARE "CBV(b0)"

cbuffer Frame : register(b0) { float4x4 view; float time; uint count; };
Texture2D<float4> foam : register(t0);
StructuredBuffer<float3> anchors : register(t1);
RWByteAddressBuffer heights : register(u0);
RWTexture2D<float4> target : register(u1);
SamplerState smooth : register(s0);

struct Surface { float4 position : SV_Position; float2 uv : TEXCOORD0; };

Surface vertex(float3 position : POSITION, uint id : SV_VertexID) {
    Surface surface = { mul(view, float4(position + anchors[id], 1)), position.xz * sin(time) };
    return surface;
}

float4 pixel(Surface surface) : SV_Target {
    float4 colour = foam.Sample(smooth, surface.uv);
    clip(colour.a - ddx(surface.uv.x));
    return colour;
}

float4 stray_pixel(float4 position : SV_Position, nointerpolation int4 cell : TEXCOORD0) : SV_Target { return cell; }

groupshared uint tile[64];

[RootSignature(WHOLE)]
[numthreads(64, 1, 1)]
void ripple(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    tile[lane] = heights.Load(4 * id.x);
    GroupMemoryBarrierWithGroupSync();
    uint sum = 0;
    for (uint n = 0; n < count; n++) {
        switch (n & 3) { case 0: sum += tile[n & 63]; break; case 1: sum ^= n; break; default: InterlockedAdd(tile[0], n); }
    }
    target[id.xy] = WaveActiveSum(sum) * 0.5;
}

[maxvertexcount(3)]
void geometry(triangle Surface corners[3], inout TriangleStream<Surface> stream) {
    for (uint n = 0; n < 3; n++) stream.Append(corners[n]);
}

struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors() { Factors all = { time, 2, 2, 3 }; return all; }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Surface hull(InputPatch<Surface, 3> patch, uint n : SV_OutputControlPointID) { return patch[2 - n]; }

struct Cargo { uint first; };

[shader("mesh")] [outputtopology("triangle")] [numthreads(3, 1, 1)]
void mesh(uint n : SV_GroupIndex, in payload Cargo cargo, out vertices Surface corners[3], out indices uint3 faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[n].position = cargo.first + n;
    corners[n].uv = time;
    faces[0] = uint3(0, 1, 2);
}

#ifdef RAYS
RaytracingAccelerationStructure scene : register(t2);
struct Hit { float depth; };
export float fade(float depth) { return exp(-depth); }

[shader("raygeneration")]
void look() {
    RayDesc ray = { float3(0, 0, 0), 0, float3(0, 0, 1), time };
    Hit hit = { 0 };
    TraceRay(scene, 0, 255, 0, 1, 0, ray, hit);
    target[DispatchRaysIndex().xy] = fade(hit.depth);
}

[shader("miss")]
void sky(inout Hit hit) { hit.depth = RayTCurrent(); }
#endif
