<?xml version="1.0"?>
<!-- Stumpy. stumpy.py fills in the names in braces, in SI units.

     The origin is on the floor, under the body's centre of mass. The joints turn about -y, so that
     up is positive. Whatever collides is a sphere, because Bullet finds a sphere's one contact
     exactly. The two wheels share one axle, which keeps the robot on a straight line. -->
<robot name="stumpy">
  <material name="shell"><color rgba="0.15 0.4 0.75 1"/></material>
  <material name="arm"><color rgba="0.9 0.55 0.15 1"/></material>
  <material name="rubber"><color rgba="0.1 0.1 0.1 1"/></material>

  <link name="body">
    <inertial>
      <origin xyz="0 0 {wheel_radius}"/>
      <mass value="{body_mass}"/>
      <inertia ixx="{body_inertia}" iyy="{body_inertia}" izz="{body_inertia}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision> <!-- The skid. -->
      <origin xyz="{half_length} 0 {skid_radius}"/>
      <geometry><sphere radius="{skid_radius}"/></geometry>
    </collision>
    <visual>
      <origin xyz="0 0 {half_height}"/>
      <geometry><box size="{length} {half_length} {height}"/></geometry>
      <material name="shell"/>
    </visual>
  </link>

  <joint name="axle" type="continuous">
    <parent link="body"/>
    <child link="wheels"/>
    <origin xyz="-{half_length} 0 {wheel_radius}"/>
    <axis xyz="0 1 0"/>
  </joint>
  <link name="wheels">
    <inertial>
      <mass value="{part_mass}"/>
      <inertia ixx="{wheel_inertia}" iyy="{wheel_inertia}" izz="{wheel_inertia}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 {half_length} 0"/>
      <geometry><sphere radius="{wheel_radius}"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 -{half_length} 0"/>
      <geometry><sphere radius="{wheel_radius}"/></geometry>
    </collision>
    <visual>
      <origin rpy="1.5708 0 0"/>
      <geometry><cylinder radius="{wheel_radius}" length="{length}"/></geometry>
      <material name="rubber"/>
    </visual>
  </link>

  <joint name="shoulder" type="continuous">
    <parent link="body"/>
    <child link="upper_arm"/>
    <origin xyz="{half_length} 0 {height}"/>
    <axis xyz="0 -1 0"/>
  </joint>
  <link name="upper_arm">
    <inertial>
      <origin xyz="{half_upper_arm} 0 0"/>
      <mass value="{part_mass}"/>
      <inertia ixx="{upper_arm_inertia}" iyy="{upper_arm_inertia}" izz="{upper_arm_inertia}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="{half_upper_arm} 0 0"/>
      <geometry><box size="{upper_arm} {skid_radius} {skid_radius}"/></geometry>
      <material name="arm"/>
    </visual>
  </link>

  <joint name="elbow" type="continuous">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="{upper_arm} 0 0"/>
    <axis xyz="0 -1 0"/>
  </joint>
  <link name="forearm">
    <inertial>
      <origin xyz="{half_forearm} 0 0"/>
      <mass value="{part_mass}"/>
      <inertia ixx="{forearm_inertia}" iyy="{forearm_inertia}" izz="{forearm_inertia}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision> <!-- The tip. -->
      <origin xyz="{tip_x} 0 0"/>
      <geometry><sphere radius="{tip_radius}"/></geometry>
    </collision>
    <visual>
      <origin xyz="{half_forearm} 0 0"/>
      <geometry><box size="{forearm} {skid_radius} {skid_radius}"/></geometry>
      <material name="arm"/>
    </visual>
  </link>
</robot>
