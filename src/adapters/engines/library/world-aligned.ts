/**
 * Texture coordinates from a point in the world, in metres, with v running down. Each triangle takes the axis that it
 * most nearly faces. Its plane comes from derivatives and not from its normals, so the choice never changes inside a
 * triangle, which would draw a seam, and no side is seen mirrored, in either handedness. The small biases settle a
 * wall at exactly 45°, where rounding would otherwise flicker between two axes.
 */
export const WORLD_UV_GLSL = `
vec2 worldAlignedUv(vec3 point) {
  vec3 facing = cross(dFdx(point), dFdy(point));
  vec3 lean = abs(facing) * vec3(1.0, 1.06, 1.03);
  if (lean.y >= max(lean.x, lean.z)) return vec2(sign(facing.y) * point.x, point.z);
  return vec2(lean.z >= lean.x ? sign(facing.z) * point.x : -sign(facing.x) * point.z, -point.y);
}
`

export const WORLD_UV_WGSL = `
fn worldAlignedUv(point: vec3f) -> vec2f {
  let facing = cross(dpdx(point), dpdy(point));
  let lean = abs(facing) * vec3f(1.0, 1.06, 1.03);
  if (lean.y >= max(lean.x, lean.z)) { return vec2f(sign(facing.y) * point.x, point.z); }
  return vec2f(select(-sign(facing.x) * point.z, sign(facing.z) * point.x, lean.z >= lean.x), -point.y);
}
`
