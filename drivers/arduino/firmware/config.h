// Written by `trundle firmware`. To change it, change the launch file and run that again.

#pragma once

#include <stdint.h>

#define RIG_PUSHER

constexpr uint8_t SONARS = 3;
constexpr uint8_t ENCODERS = 0;
constexpr uint8_t SWITCHES = 1;
constexpr uint8_t MAX_DUTY = 255;
constexpr char BOARD_NAME[] = "trundle";

// Checksum of the lines above: b22995b0
