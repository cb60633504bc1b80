// Counts a job's objects in a hash table, and then lists one of each kind for the host.
//
// Objects are of one kind if their members, in order, have the same shapes and timelines, and look the same from the first.
// A slot names the first object that came to it, and later ones are compared with that in full. A hash only picks the slot.

// A slot's numbers start as 0. They are its object's number plus 1, its count, and the complement of its first soup's place.
const SLOT_OBJECT = 0u;
const SLOT_COUNT = 1u;
const SLOT_FIRST_SOUP = 2u;
// A table that needs more tries than this is too full.
const MAX_TRIES = 64u;

// An object's number is its soup's place in the job times MAX_MEMBERS, plus the place of its first entry.
struct Object {
    ash: u32,
    first_entry: u32,
    depth: u32,
    viewer: u32,
}

fn object_numbered(job: Job, number: u32) -> Object {
    let soup = number / MAX_MEMBERS;
    let word = job.first_word + soup / 32u;
    let ash = ash_of(word, soup % 32u);
    let first_entry = ash + number % MAX_MEMBERS;
    return Object(ash, first_entry, words[word].depth, scratch[first_entry] & LOW_HALF);
}

fn timeline_of(object: Object, entry: u32, window: u32) -> u32 {
    return scratch[timeline_place(object.ash, member_of(entry), window)];
}

fn stirred_in(hash: u32, number: u32) -> u32 {
    let product = (hash ^ number) * 0x9e3779b1u;
    return product ^ (product >> 15u);
}

fn hash_of(job: Job, object: Object) -> u32 {
    var hash = object.depth;
    var entry = 0u;
    for (var place = 0u; (entry & ENDS_OBJECT) == 0u; place++) {
        entry = scratch[object.first_entry + place];
        let seen = vec4<u32>(view(job, object.viewer, entry & LOW_HALF));
        hash = stirred_in(stirred_in(hash, seen.x + (seen.z << 20u)), seen.y + (seen.w << 20u));
        hash = stirred_in(stirred_in(hash, shape_of(job, entry & LOW_HALF)), timeline_of(object, entry, 0u));
    }
    return hash;
}

fn are_alike(job: Job, a: Object, b: Object) -> bool {
    var is_alike = a.depth == b.depth;
    var entries = vec2(0u);
    for (var place = 0u; is_alike && (entries.x & ENDS_OBJECT) == 0u; place++) {
        entries = vec2(scratch[a.first_entry + place], scratch[b.first_entry + place]);
        let tiles = entries & vec2(LOW_HALF);
        is_alike = ((entries.x ^ entries.y) & ENDS_OBJECT) == 0u
            && shape_of(job, tiles.x) == shape_of(job, tiles.y)
            && all(view(job, a.viewer, tiles.x) == view(job, b.viewer, tiles.y));
        for (var window = 0u; window < windows(a.depth); window++) {
            is_alike &= timeline_of(a, entries.x, window) == timeline_of(b, entries.y, window);
        }
    }
    return is_alike;
}

fn count_object(job: Job, number: u32) {
    let object = object_numbered(job, number);
    let hash = hash_of(job, object);
    for (var tries = 0u; tries < MAX_TRIES; tries++) {
        let slot = job.slots + (hash + tries) % job.slot_count * SLOT_SIZE;
        var holder = atomicLoad(&slots[slot + SLOT_OBJECT]);
        while holder == 0u {
            let attempt = atomicCompareExchangeWeak(&slots[slot + SLOT_OBJECT], 0u, number + 1u);
            holder = select(attempt.old_value, number + 1u, attempt.exchanged);
        }
        if holder == number + 1u || are_alike(job, object, object_numbered(job, holder - 1u)) {
            atomicAdd(&slots[slot + SLOT_COUNT], 1u);
            atomicMax(&slots[slot + SLOT_FIRST_SOUP], ~(number / MAX_MEMBERS));
            return;
        }
    }
    // The host takes this as a list that needs more room, and the table grows with that.
    atomicMax(&lists[job.list], job.list_room + 1u);
}

// The axes are the lane and the word.
@compute @workgroup_size(SMALL_WORKGROUP)
fn count(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let soup = 32u * id.y + id.x;
    if soups[soup].exit != SETTLED {
        return;
    }
    let job = jobs[words[id.y].job];
    for (var place = thread; place < soups[soup].members; place += SMALL_WORKGROUP) {
        if (scratch[ash_of(id.y, id.x) + place] & STARTS_OBJECT) != 0u {
            count_object(job, (soup - 32u * job.first_word) * MAX_MEMBERS + place);
        }
    }
}

// A list starts with its length. Each object then has its count, its first soup's place and its size, and for each member a
// tile and a timeline. The axes are the slot and the job.
@compute @workgroup_size(SMALL_WORKGROUP)
fn list(@builtin(global_invocation_id) id: vec3<u32>) {
    let job = jobs[id.y];
    let slot = job.slots + id.x * SLOT_SIZE;
    if id.x >= job.slot_count || atomicLoad(&slots[slot + SLOT_OBJECT]) == 0u {
        return;
    }
    let object = object_numbered(job, atomicLoad(&slots[slot + SLOT_OBJECT]) - 1u);
    var size = 1u;
    while (scratch[object.first_entry + size - 1u] & ENDS_OBJECT) == 0u {
        size++;
    }
    let member_length = 1u + windows(object.depth);
    let length = OBJECT_HEAD + size * member_length;
    let earlier = atomicAdd(&lists[job.list], length);
    if earlier + length > job.list_room {
        return;
    }
    let start = job.list + 1u + earlier;
    atomicStore(&lists[start], atomicLoad(&slots[slot + SLOT_COUNT]));
    atomicStore(&lists[start + 1u], ~atomicLoad(&slots[slot + SLOT_FIRST_SOUP]));
    atomicStore(&lists[start + 2u], size);
    for (var place = 0u; place < size; place++) {
        let entry = scratch[object.first_entry + place];
        let member = start + OBJECT_HEAD + place * member_length;
        atomicStore(&lists[member], entry & LOW_HALF);
        for (var window = 0u; window < windows(object.depth); window++) {
            atomicStore(&lists[member + 1u + window], timeline_of(object, entry, window));
        }
    }
}
