// Draws one instance as one rectangle. The pictures hold colour already multiplied by alpha.

struct View {
    camera: vec2f,
    size: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var image: texture_2d<f32>;

struct Sprite {
    @location(0) center_and_size: vec4f,
    @location(1) angle: f32,
    @location(2) source: vec4u,
    @location(3) flip: u32,
    @location(4) tint: vec4f,
    @location(5) flash: vec4f,
}

// Only `texel` varies across a sprite, yet nothing is `flat`: Mesa's software driver would then
// draw two triangles instead of one rectangle, and take half as long again.
struct Corner {
    @builtin(position) position: vec4f,
    // Within the source, so that its place in the atlas cannot affect rounding.
    @location(0) @interpolate(linear) texel: vec2f,
    // The source's corner, and the offset of its last texel, both at texels' middles.
    @location(1) @interpolate(linear) source: vec4f,
    @location(2) @interpolate(linear) multiply: vec4f,
    @location(3) @interpolate(linear) add: vec3f,
}

// A pixel exactly between two texels takes the earlier one on every GPU.
const TIE_BREAK = 1.0 / 512.0;

@vertex
fn corner(@builtin(vertex_index) index: u32, sprite: Sprite) -> Corner {
    let unit = vec2u(index & 1u, index >> 1u);
    let offset = (vec2f(unit) - 0.5) * sprite.center_and_size.zw;
    let turned = offset * cos(sprite.angle) + vec2f(-offset.y, offset.x) * sin(sprite.angle);
    let pixel = sprite.center_and_size.xy - view.camera + select(turned, offset, sprite.angle == 0.0);

    let mirrored = unit ^ (vec2u(sprite.flip, sprite.flip >> 1u) & vec2u(1u));
    let along = select(mirrored, mirrored.yx, (sprite.flip & 4u) != 0u);

    var out: Corner;
    out.position = vec4f((pixel / view.size - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
    out.texel = vec2f(along * sprite.source.zw) - TIE_BREAK;
    out.source = vec4f(sprite.source) + vec4f(0.5, 0.5, -0.5, -0.5);
    out.multiply = vec4f(sprite.tint.rgb * (1.0 - sprite.flash.a), sprite.tint.a);
    out.add = sprite.flash.rgb * sprite.flash.a;
    return out;
}

@fragment
fn blend(in: Corner) -> @location(0) vec4f {
    let texel = vec2i(in.source.xy) + vec2i(clamp(in.texel, vec2f(0.0), in.source.zw));
    let color = textureLoad(image, texel, 0) * in.multiply;
    return vec4f((color.rgb + in.add) * color.a, color.a);
}

@fragment
fn copy(in: Corner) -> @location(0) vec4f {
    return textureLoad(image, vec2i(in.position.xy), 0);
}

@fragment
fn fill(in: Corner) -> @location(0) vec4f {
    return in.multiply;
}
