// Makes soups, as soup/random.rs does. A 64-bit number is a vec2, with its low half first.

// The whole product of two 32-bit numbers, from those of their halves.
fn wide_product(a: u32, b: u32) -> vec2<u32> {
    let low = (a & LOW_HALF) * (b & LOW_HALF);
    let first = (a >> 16u) * (b & LOW_HALF) + (low >> 16u);
    let second = (a & LOW_HALF) * (b >> 16u) + (first & LOW_HALF);
    return vec2(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

fn wide_sum(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

// The 128-bit product of two 64-bit numbers. None of these sums can overflow.
fn whole_product(a: vec2<u32>, b: vec2<u32>) -> vec4<u32> {
    let low = wide_product(a.x, b.x);
    let first = wide_sum(wide_product(a.y, b.x), vec2(low.y, 0u));
    let second = wide_sum(wide_product(a.x, b.y), vec2(first.x, 0u));
    let high = wide_sum(wide_sum(wide_product(a.y, b.y), vec2(first.y, 0u)), vec2(second.y, 0u));
    return vec4(low.x, second.x, high);
}

// Philox4x64-10, with the constants of soup/philox.rs.
fn philox(job: Job, start: array<vec2<u32>, 4>) -> array<vec2<u32>, 4> {
    var counter = start;
    var key = vec4(job.key_0, job.key_1, job.key_2, job.key_3);
    for (var round = 0u; round < 10u; round++) {
        let first = whole_product(counter[0], vec2(0xe14c6c93u, 0xd2e7470eu));
        let second = whole_product(counter[2], vec2(0x95121157u, 0xca5a8263u));
        counter = array(second.zw ^ counter[1] ^ key.xy, second.xy, first.zw ^ counter[3] ^ key.zw, first.xy);
        key = vec4(wide_sum(key.xy, vec2(0x7f4a7c15u, 0x9e3779b9u)), wide_sum(key.zw, vec2(0x84caa73bu, 0xbb67ae85u)));
    }
    return counter;
}

// Whether the tile of some rank is alive, in each of the 64 soups of a group.
fn alive_in_group(job: Job, rank: u32, group: vec2<u32>) -> vec2<u32> {
    var undecided = vec2(NONE);
    var below = vec2(0u);
    var digits = vec2(job.threshold_low, job.threshold_high);
    for (var depth = 0u; any(undecided != vec2(0u)) && any(digits != vec2(0u)); depth++) {
        var random = philox(job, array(vec2(rank, 0u), group, vec2(depth, 0u), vec2(0u)));
        for (var turn = 0u; turn < 4u; turn++) {
            let digit = vec2(0u - (digits.y >> 31u));
            below |= undecided & digit & ~random[turn];
            undecided &= ~(digit ^ random[turn]);
            digits = vec2(digits.x << 1u, (digits.y << 1u) | (digits.x >> 31u));
        }
    }
    return select(below, vec2(NONE), job.is_full != 0u);
}

// The axes are the rank, the group's place in its job, and the job.
@compute @workgroup_size(SMALL_WORKGROUP)
fn fill(@builtin(global_invocation_id) id: vec3<u32>) {
    let job = jobs[id.z];
    if id.x < job.region && id.y < job.group_count {
        let alive = alive_in_group(job, id.x, tables[job.groups + id.y].xy);
        scratch[job.starts + 2u * id.y * job.region + id.x] = alive.x;
        scratch[job.starts + (2u * id.y + 1u) * job.region + id.x] = alive.y;
    }
}
