// A colour with a line at every metre, so that speed can be seen.
shader_type spatial;

uniform vec3 colour : source_color = vec3(0.5);
varying vec3 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz + 0.25;
}

void fragment() {
	vec3 pixels = abs(fract(place - 0.5) - 0.5) / max(fwidth(place), 1e-4);
	float line = 1.0 - min(min(pixels.x, min(pixels.y, pixels.z)), 1.0);
	ALBEDO = colour * (1.0 - 0.25 * line * exp(-0.03 * length(VERTEX)));
	ROUGHNESS = 0.9;
}
