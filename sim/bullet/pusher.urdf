<?xml version="1.0"?>
<!-- The box-pusher. chassis.py fills in the names in braces, in SI units.

     The origin is under the middle of the axle, at the height at which the robot pushes.
     Whatever collides is a sphere, because Bullet finds a sphere's one contact exactly. The two
     spheres of the shell pass through the ground, and meet upright faces just as discs would. -->
<robot name="pusher">
  <material name="shell"><color rgba="0.15 0.4 0.75 1"/></material>
  <material name="rubber"><color rgba="0.1 0.1 0.1 1"/></material>

  <link name="shell">
    <inertial>
      <mass value="{shell_mass}"/>
      <inertia ixx="{shell_inertia}" iyy="{shell_inertia}" izz="{shell_inertia}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <geometry><sphere radius="{radius}"/></geometry>
    </collision>
    <collision>
      <origin xyz="-{tail} 0 0"/>
      <geometry><sphere radius="{tail_radius}"/></geometry>
    </collision>
    <visual>
      <origin xyz="0 0 {axle_z}"/>
      <geometry><cylinder radius="{radius}" length="{wheel_radius}"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="-{tail} 0 {axle_z}"/>
      <geometry><cylinder radius="{radius}" length="{wheel_radius}"/></geometry>
      <material name="shell"/>
    </visual>
  </link>

  <!-- The robot rests on its wheels and the rear caster, so the wheels' load is determined.
       The front caster rides just clear of the ground, and catches a hard stop. -->
  <joint name="caster_mount" type="fixed">
    <parent link="shell"/>
    <child link="casters"/>
  </joint>
  <link name="casters">
    <inertial>
      <origin xyz="-{caster_x} 0 0"/>
      <mass value="{part_mass}"/>
      <inertia ixx="{wheel_inertia}" iyy="{wheel_inertia}" izz="{wheel_inertia}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="-{caster_x} 0 {axle_z}"/>
      <geometry><sphere radius="{wheel_radius}"/></geometry>
    </collision>
    <collision>
      <origin xyz="{caster_x} 0 {front_caster_z}"/>
      <geometry><sphere radius="{wheel_radius}"/></geometry>
    </collision>
  </link>

  <joint name="left_motor" type="continuous">
    <parent link="shell"/>
    <child link="left_wheel"/>
    <origin xyz="0 {half_track} {axle_z}"/>
    <axis xyz="0 1 0"/>
  </joint>
  <link name="left_wheel">
    <inertial>
      <mass value="{part_mass}"/>
      <inertia ixx="{wheel_inertia}" iyy="{wheel_inertia}" izz="{wheel_inertia}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <geometry><sphere radius="{wheel_radius}"/></geometry>
    </collision>
    <visual>
      <geometry><sphere radius="{wheel_radius}"/></geometry>
      <material name="rubber"/>
    </visual>
  </link>

  <joint name="right_motor" type="continuous">
    <parent link="shell"/>
    <child link="right_wheel"/>
    <origin xyz="0 -{half_track} {axle_z}"/>
    <axis xyz="0 1 0"/>
  </joint>
  <link name="right_wheel">
    <inertial>
      <mass value="{part_mass}"/>
      <inertia ixx="{wheel_inertia}" iyy="{wheel_inertia}" izz="{wheel_inertia}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <geometry><sphere radius="{wheel_radius}"/></geometry>
    </collision>
    <visual>
      <geometry><sphere radius="{wheel_radius}"/></geometry>
      <material name="rubber"/>
    </visual>
  </link>
</robot>
