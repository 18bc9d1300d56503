// The pin table. Edit the rows of your board and rig; the others are ignored.
//
// The build fails, and says why, if a pin is used twice or cannot do its job. Pins 0 and 1 carry
// the link and the bootloader blinks pin 13, so those three are refused.
//
// Motor    {PWM, IN1, IN2}. A driver with one DIR input takes IN1. Put 10 kOhm from PWM to GND,
//          because every pin floats while the board resets.
// Encoder  {A, B}.
// Sonar    {TRIG, ECHO}, in the order of the launch file.
// Bumper   A normally open switch to GND. Several can be wired in parallel.
// Limit    A normally closed switch to GND, so that a broken wire reads as pressed.
// Servo    One of the two pins of Timer 1, which are the ones given here.

#pragma once

#include "wiring_rules.h"

#if defined(__AVR_ATmega328P__)  // Uno and Nano

// Pusher. The last two sonars take the encoders' pins.
constexpr MotorPins WHEEL_MOTOR_PINS[] = {{5, 4, 7}, {6, 8, 9}};  // Left, right.
constexpr EncoderPins WHEEL_ENCODER_PINS[] = {{3, 10}, {11, 12}};
constexpr SonarPins SONAR_PINS[] = {{A0, A1}, {A2, A3}, {A4, A5}, {3, 10}, {11, 12}};
constexpr uint8_t BUMPER_PIN = 2;

// Stumpy
constexpr uint8_t SERVO_PINS[] = {9, 10};  // Shoulder, elbow.
constexpr EncoderPins STUMPY_ENCODER_PINS = {2, 3};

// Cart-pole
constexpr MotorPins CART_MOTOR_PINS = {5, 4, 7};
constexpr EncoderPins CART_ENCODER_PINS[] = {{2, 3}, {8, 9}};  // Cart, pole.
constexpr uint8_t LIMIT_PINS[] = {11, 12};                     // Left, right.

#else  // Mega 2560. Encoders and echoes need pins 10 to 12, 50 to 53 or A8 to A15.

// Pusher
constexpr MotorPins WHEEL_MOTOR_PINS[] = {{5, 4, 7}, {6, 8, 9}};  // Left, right.
constexpr EncoderPins WHEEL_ENCODER_PINS[] = {{50, 51}, {52, 53}};
constexpr SonarPins SONAR_PINS[] = {{22, A8},  {23, A9},  {24, A10}, {25, A11},
                                    {26, A12}, {27, A13}, {28, A14}, {29, A15}};
constexpr uint8_t BUMPER_PIN = 2;

// Stumpy
constexpr uint8_t SERVO_PINS[] = {11, 12};  // Shoulder, elbow.
constexpr EncoderPins STUMPY_ENCODER_PINS = {50, 51};

// Cart-pole
constexpr MotorPins CART_MOTOR_PINS = {5, 4, 7};
constexpr EncoderPins CART_ENCODER_PINS[] = {{50, 51}, {52, 53}};  // Cart, pole.
constexpr uint8_t LIMIT_PINS[] = {11, 12};                         // Left, right.

#endif
