// Fills the viewport with the picture. This runs for every pixel of the window, so it does no more
// than one read.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var picture_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(vec2u(index & 1u, index >> 1u));
    return Corner(vec4f((uv - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), uv);
}

@fragment
fn enlarge(in: Corner) -> @location(0) vec4f {
    return textureSample(picture, picture_sampler, in.uv);
}

// At a scale that is not whole, only the pixels on the border of two texels are blended, so the art
// stays sharp and its pixels look alike. A shrunk picture is blended all over.
@fragment
fn enlarge_unevenly(in: Corner) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(picture));
    let texel = in.uv * size;
    let border = round(texel);
    let across = (texel - border) / min(fwidth(texel), vec2f(1.0));
    return textureSample(picture, picture_sampler, (border + clamp(across, vec2f(-0.5), vec2f(0.5))) / size);
}
