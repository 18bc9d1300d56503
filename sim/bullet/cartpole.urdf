<?xml version="1.0"?>
<!-- A template: each name in braces is filled in from the launch file. Nothing collides. -->
<robot name="cartpole">
  <link name="track">
    <inertial>
      <mass value="0"/>
      <inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <geometry><box size="4.8 0.02 0.02"/></geometry>
      <material name="steel"><color rgba="0.5 0.5 0.5 1"/></material>
    </visual>
  </link>

  <joint name="slide" type="prismatic">
    <parent link="track"/>
    <child link="cart"/>
    <axis xyz="1 0 0"/>
    <limit lower="-1000000" upper="1000000" effort="0" velocity="0"/>
  </joint>
  <link name="cart">
    <inertial>
      <mass value="{cart_mass_kg}"/>
      <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <geometry><box size="0.3 0.15 0.1"/></geometry>
      <material name="blue"><color rgba="0.2 0.4 0.8 1"/></material>
    </visual>
  </link>

  <joint name="pivot" type="continuous">
    <parent link="cart"/>
    <child link="pole"/>
    <axis xyz="0 1 0"/>
  </joint>
  <link name="pole">
    <inertial>
      <origin xyz="0 0 {half_length_m}"/>
      <mass value="{pole_mass_kg}"/>
      <inertia ixx="{pole_inertia_kg_m2}" iyy="{pole_inertia_kg_m2}" izz="{pole_inertia_kg_m2}" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 {half_length_m}"/>
      <geometry><cylinder radius="0.015" length="{length_m}"/></geometry>
      <material name="wood"><color rgba="0.8 0.6 0.3 1"/></material>
    </visual>
  </link>
</robot>
