// case: true
const_assert max(2, 3) == 3;

// case: false
const_assert max(2, 3) == 2; // error: const-assert

// case: the values of built-in functions
const_assert all(cross(vec3(1.0, 0, 0), vec3(0, 1.0, 0)) == vec3(0, 0, 1.0));
const_assert determinant(mat3x3(2, 0, 1, 1, 3, 0, 0, 1, 4)) == 25;
const_assert all(mat2x2(1, 2, 3, 4) * vec2(1, 1) == vec2(4, 6));
const_assert extractBits(-16i, 2u, 4u) == -4 && insertBits(0u, 3u, 4u, 2u) == 48;
const_assert firstLeadingBit(-1i) == -1 && firstLeadingBit(8u) == 3 && reverseBits(1u) == 0x80000000;
const_assert pack4x8unorm(vec4(1.0, 0, 0, 1.0)) == 0xFF0000FF && pack2x16float(vec2(1.0, -2.0)) == 0xC0003C00;
const_assert bitcast<u32>(1f) == 0x3F800000 && bitcast<u32>(-1) == 0xFFFFFFFF;
const_assert frexp(12.0).fract == 0.75 && frexp(12.0).exp == 4 && ldexp(0.75, 4) == 12;
const_assert round(2.5) == 2 && acosh(1e300) > 691 && u32(-1.0) == 0;
