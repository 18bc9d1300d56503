// A DC motor on an H-bridge.

#pragma once

#include <Arduino.h>

#include "config.h"
#include "wiring_rules.h"

class Motor {
 public:
  void begin(MotorPins pins) {
    pins_ = pins;
    pinMode(pins.pwm, OUTPUT);  // First, and low, so that the direction pins start nothing.
    pinMode(pins.in1, OUTPUT);
    pinMode(pins.in2, OUTPUT);
  }

  // At a duty of 0, IN1 and IN2 are both high. That brakes a TB6612FNG, and also stops an L298N
  // whose enable jumper has been left on.
  void set(int16_t duty) {
    duty_ = constrain(duty, -MAX_DUTY, MAX_DUTY);
    digitalWrite(pins_.in1, duty_ >= 0);
    digitalWrite(pins_.in2, duty_ <= 0);
    analogWrite(pins_.pwm, abs(duty_));
  }

  int16_t duty() const { return duty_; }

 private:
  MotorPins pins_;
  int16_t duty_;
};
