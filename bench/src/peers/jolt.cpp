// Jolt's CharacterVirtual behind a C interface, driven as its documentation recommends.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <mutex>

using namespace JPH;

// The same layout as `Capsule` on the Rust side.
struct Capsule {
    float radius, height, step_height, max_slope;
};

struct World {
    BroadPhaseLayerInterfaceTable layers{1, 1};
    ObjectVsBroadPhaseLayerFilter broad_filter;
    ObjectLayerPairFilter pair_filter;
    PhysicsSystem physics;
    TempAllocatorImpl memory{16 << 20};
    CharacterVirtualSettings character;
    CharacterVirtual::ExtendedUpdateSettings update;
    Array<Ref<CharacterVirtual>> characters;
};

static void start_jolt() {
    static std::once_flag once;
    std::call_once(once, [] {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    });
}

// The level is one mesh, which is what Jolt is fastest on. Null if Jolt refuses it.
extern "C" World *jolt_new(const float (*triangles)[3][3], size_t count, Capsule capsule) {
    start_jolt();
    TriangleList list;
    for (size_t i = 0; i < count; ++i) {
        auto corner = [&](int c) { return Vec3(triangles[i][c][0], triangles[i][c][1], triangles[i][c][2]); };
        list.emplace_back(corner(0), corner(1), corner(2));
    }
    ShapeSettings::ShapeResult mesh = MeshShapeSettings(list).Create();
    if (mesh.HasError()) {
        return nullptr;
    }

    World *world = new World;
    world->layers.MapObjectToBroadPhaseLayer(0, BroadPhaseLayer(0));
    world->physics.Init(16, 0, 16, 16, world->layers, world->broad_filter, world->pair_filter);
    BodyCreationSettings level(mesh.Get(), RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, 0);
    world->physics.GetBodyInterface().CreateAndAddBody(level, EActivation::DontActivate);
    world->physics.OptimizeBroadPhase();

    float middle = 0.5f * capsule.height;
    RefConst<Shape> shape = new CapsuleShape(middle - capsule.radius, capsule.radius);
    world->character.mShape = new RotatedTranslatedShape(Vec3(0, middle, 0), Quat::sIdentity(), shape);
    world->character.mMaxSlopeAngle = DegreesToRadians(capsule.max_slope);
    world->character.mSupportingVolume = Plane(Vec3::sAxisY(), -capsule.radius);
    world->character.mEnhancedInternalEdgeRemoval = true;
    world->update.mWalkStairsStepUp = Vec3(0, capsule.step_height, 0);
    world->update.mStickToFloorStepDown = Vec3(0, -capsule.step_height, 0);
    return world;
}

extern "C" void jolt_free(World *world) {
    delete world;
}

// Puts a new character, at rest, in place `index`.
extern "C" void jolt_spawn(World *world, size_t index, const float *feet) {
    if (world->characters.size() <= index) {
        world->characters.resize(index + 1);
    }
    RVec3 position(feet[0], feet[1], feet[2]);
    world->characters[index] = new CharacterVirtual(&world->character, position, Quat::sIdentity(), &world->physics);
}

// Moves a character by one tick, and says whether it then stands on walkable ground.
extern "C" bool jolt_move(World *world, size_t index, const float *velocity, float gravity, float seconds, float *feet) {
    CharacterVirtual &character = *world->characters[index];
    character.SetLinearVelocity(Vec3(velocity[0], velocity[1], velocity[2]));
    character.ExtendedUpdate(seconds, Vec3(0, -gravity, 0), world->update, {}, {}, {}, {}, world->memory);
    for (int axis = 0; axis < 3; ++axis) {
        feet[axis] = character.GetPosition()[axis];
    }
    return character.GetGroundState() == CharacterBase::EGroundState::OnGround;
}
