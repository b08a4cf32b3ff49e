// DXC made maps.dxil from this, with `-T ps_6_0 -Zi -Qembed_debug -Qstrip_reflect`.
Texture2D maps[4];

float4 main(float2 uv : TEXCOORD) : SV_Target {
    return maps[uint(uv.x * 4)].Load(0);
}
