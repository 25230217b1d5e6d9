"""The calibration study: how often is each interval and test right when the truth is known?"""
